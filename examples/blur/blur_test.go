package main

import (
	"flag"
	"image"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
)

var photo = flag.String("photo", "", "an image to compare on, besides the drawn ones")

// reference is the blur in plain Go, in float64 throughout.
func reference(img *image.RGBA, sigma float64) []float64 {
	width, height, radius := img.Rect.Dx(), img.Rect.Dy(), int(math.Ceil(3*sigma))
	values := make([]float64, len(img.Pix))
	for i, v := range img.Pix {
		values[i] = float64(v)
	}
	for _, step := range []image.Point{{1, 0}, {0, 1}} {
		next, total := make([]float64, len(values)), 0.0
		for d := -radius; d <= radius; d++ {
			weight := math.Exp(-float64(d*d) / (2 * sigma * sigma))
			total += weight
			for i := range next {
				x, y := min(max(i/4%width+d*step.X, 0), width-1), min(max(i/4/width+d*step.Y, 0), height-1)
				next[i] += weight * values[(y*width+x)*4+i%4]
			}
		}
		for i := range next {
			values[i] = next[i] / total
		}
	}
	return values
}

func TestMatchesPlainGo(t *testing.T) {
	q := cltest.Open(t, cl.WithProfiling())
	images := []*image.RGBA{rings(1, 1), rings(333, 201)}
	if *photo != "" {
		img, err := load(*photo)
		if err != nil {
			t.Fatal(err)
		}
		images = append(images, img)
	}
	for _, img := range images {
		got, times, err := blur(t.Context(), q, img, 2.5)
		if err != nil {
			t.Fatal(err)
		}
		worst := 0.0
		for i, want := range reference(img, 2.5) {
			worst = max(worst, math.Abs(float64(got.Pix[i])-want))
		}
		t.Logf("%v on %s: largest difference %.3f, kernels %v", img.Rect.Max, q.Device().Name(), worst, times.kernels)
		if worst > 1.001 { // each pass rounds by up to a half
			t.Error("the blur differs from the reference")
		}
	}
}

func TestWritesAPNGOfTheSameSize(t *testing.T) {
	output := filepath.Join(t.TempDir(), "out.png")
	if err := run(io.Discard, "", output, 1); err != nil {
		t.Fatal(err)
	}
	if img, err := load(output); err != nil || img.Rect.Max != image.Pt(1280, 720) {
		t.Fatal(err)
	}
}

func TestRefusesAFileThatIsNoImage(t *testing.T) {
	input := filepath.Join(t.TempDir(), "notes.png")
	if err := os.WriteFile(input, []byte("hello"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := run(io.Discard, input, input, 1); err == nil || !strings.Contains(err.Error(), "notes.png is not a PNG or JPEG") {
		t.Fatalf("got %v", err)
	}
}
