package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

func encodePNG(t *testing.T, img image.Image) []byte {
	var file bytes.Buffer
	check.OK(t, png.Encode(&file, img))
	return file.Bytes()
}

// blurFile runs the program on a file's bytes, or on the drawing for nil, and decodes its output.
func blurFile(t *testing.T, file []byte) image.Image {
	input := ""
	if file != nil {
		input = filepath.Join(t.TempDir(), "in")
		check.OK(t, os.WriteFile(input, file, 0o666))
	}
	output := filepath.Join(t.TempDir(), "out.png")
	check.OK(t, run(io.Discard, input, output, 1))
	return check.Must(png.Decode(bytes.NewReader(check.Must(os.ReadFile(output)))))
}

func TestWritesAPNGOfTheSameSize(t *testing.T) {
	check.Equal(t, blurFile(t, nil).Bounds(), image.Rect(0, 0, 1280, 720))
}

func TestKeepsDepthAndFaintColours(t *testing.T) {
	one := image.Rect(0, 0, 1, 1)
	faint := color.NRGBA{200, 100, 50, 1}
	for _, c := range []struct {
		img  image.Image
		want color.Color
	}{
		{&image.NRGBA{Pix: []byte{200, 100, 50, 1}, Stride: 4, Rect: one}, faint},
		{image.NewPaletted(one, color.Palette{faint}), faint},
		{&image.Gray{Pix: []byte{77}, Stride: 1, Rect: one}, color.RGBA{77, 77, 77, 255}},
		{&image.Gray16{Pix: []byte{1, 2}, Stride: 2, Rect: one}, color.RGBA64{258, 258, 258, 65535}},
		{&image.RGBA64{Pix: []byte{1, 2, 0, 3, 0, 4, 255, 255}, Stride: 8, Rect: one}, color.RGBA64{258, 3, 4, 65535}},
		{&image.NRGBA64{Pix: []byte{1, 2, 0, 3, 0, 4, 0, 1}, Stride: 8, Rect: one}, color.NRGBA64{258, 3, 4, 1}},
	} {
		check.Equal(t, blurFile(t, encodePNG(t, c.img)).At(0, 0), c.want)
	}
}

func TestRefusesAFileThatIsNoImage(t *testing.T) {
	input := filepath.Join(t.TempDir(), "notes.png")
	check.OK(t, os.WriteFile(input, []byte("hello"), 0o666))
	check.Fails(t, run(io.Discard, input, input, 1), nil, "notes.png is not a PNG or JPEG")
}
