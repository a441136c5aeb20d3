package main

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/examples/picture"
	"github.com/clgo-dev/clgo/internal/check"
)

// savePNG writes a row of pixels to a file, and returns its path.
func savePNG(t *testing.T, sixteenBit bool, pixels ...picture.Pixel) string {
	path := filepath.Join(t.TempDir(), "in.png")
	p := picture.Picture{Width: len(pixels), Height: 1, Pixels: pixels, SixteenBit: sixteenBit}
	check.OK(t, p.Save(path))
	return path
}

// clusterFile runs the program, and returns the picture that it wrote and the palette that it printed.
func clusterFile(t *testing.T, input string, k int) (*picture.Picture, string) {
	output := filepath.Join(t.TempDir(), "out.png")
	var report strings.Builder
	check.OK(t, run(&report, input, output, k, 20))
	check.Must(png.DecodeConfig(bytes.NewReader(check.Must(os.ReadFile(output)))))
	_, printed, _ := strings.Cut(report.String(), "\n\n")
	return check.Must(picture.Load(output)), printed
}

func TestAPNGKeepsItsAlphaAndCountsPixelsByIt(t *testing.T) {
	input := savePNG(t, false, []picture.Pixel{{250, 0, 0, 240}, {246, 4, 0, 80}, {0, 0, 200, 80}, {0, 255, 0, 0}}...)
	p, printed := clusterFile(t, input, 2)
	check.Equal(t, p.Pixels, []picture.Pixel{{249, 1, 0, 240}, {249, 1, 0, 80}, {0, 0, 200, 80}, {}})
	check.Equal(t, printed, "#f90100   80.00%\n#0000c8   20.00%\n")
}

func TestFewerColoursThanKAreAllKept(t *testing.T) {
	pixels := []picture.Pixel{{65535, 0, 257, 30001}, {65535, 0, 514, 60002}, {65535, 0, 257, 30001}}
	p, printed := clusterFile(t, savePNG(t, true, pixels...), 8)
	check.Equal(t, p.Pixels, pixels)
	check.Equal(t, printed, "#ff0001   50.00%\n#ff0002   50.00%\n")
}

func TestClustersAJPEG(t *testing.T) {
	greys := []uint8{10, 12, 14, 240} // in flat squares, which JPEG keeps exactly
	img := image.NewGray(image.Rect(0, 0, 8*len(greys), 8))
	for i := range img.Pix {
		img.Pix[i] = greys[i%img.Stride/8]
	}
	var file bytes.Buffer
	check.OK(t, jpeg.Encode(&file, img, &jpeg.Options{Quality: 100}))
	input := filepath.Join(t.TempDir(), "in.jpg")
	check.OK(t, os.WriteFile(input, file.Bytes(), 0o666))

	p, printed := clusterFile(t, input, 2)
	check.Equal(t, p.Image().Bounds(), img.Bounds())
	check.Equal[color.Color](t, p.Image().At(0, 0), color.NRGBA{12, 12, 12, 255})
	check.Equal(t, printed, "#0c0c0c   75.00%\n#f0f0f0   25.00%\n")
}

func TestTheDrawingComesOutTheSameTwiceInKColours(t *testing.T) {
	first, printed := clusterFile(t, "", 8)
	second, _ := clusterFile(t, "", 8)
	check.Equal(t, check.SameBits(first.Pixels, second.Pixels), true)
	check.Equal(t, len(takeCensus(first).colours), 8)
	check.Equal(t, strings.Count(printed, "\n"), 8)
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.png")
	check.OK(t, os.WriteFile(notes, []byte("hello"), 0o666))
	output := filepath.Join(t.TempDir(), "out.png")
	for _, c := range []struct {
		input    string
		k, steps int
		want     string
	}{
		{"", 0, 1, "-k 0 is not between 1 and 1024"},
		{"", 1025, 1, "-k 1025 is not between 1 and 1024"},
		{"", 8, 0, "-steps 0 is less than 1"},
		{notes + ".missing", 8, 1, "notes.png.missing"},
		{notes, 8, 1, "notes.png is not a PNG or JPEG"},
		{savePNG(t, false, picture.Pixel{1, 2, 3, 0}), 8, 1, "in.png is fully transparent"},
	} {
		check.Fails(t, run(io.Discard, c.input, output, c.k, c.steps), nil, c.want)
	}
	check.Fails(t, check.Err(os.Stat(output)), os.ErrNotExist)
	check.Fails(t, run(io.Discard, "", filepath.Join(output, "inner.png"), 8, 1), os.ErrNotExist, "has no folder")
}
