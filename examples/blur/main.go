// Blur applies a Gaussian blur to a PNG or JPEG on the best OpenCL device.
//
//	blur [-o blurred.png] [-sigma 4] [image]
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg"
	"image/png"
	"io"
	"os"

	"github.com/clgo-dev/clgo/cl"
)

const maxPixels = 1 << 28

func main() {
	output := flag.String("o", "blurred.png", "the PNG to write")
	sigma := flag.Float64("sigma", 4, "the blur's standard deviation, from 0.1 to 100 pixels")
	flag.Parse()
	if flag.NArg() > 1 {
		fmt.Fprintln(os.Stderr, "usage: blur [-o blurred.png] [-sigma 4] [image]")
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), *output, *sigma); err != nil {
		fmt.Fprintln(os.Stderr, "blur:", err)
		os.Exit(1)
	}
}

func run(report io.Writer, input, output string, sigma float64) error {
	if !(sigma >= 0.1 && sigma <= 100) {
		return fmt.Errorf("-sigma %v is not between 0.1 and 100", sigma)
	}
	img, err := load(input)
	if err != nil {
		return err
	}
	q, err := cl.Open(cl.WithProfiling())
	if err != nil {
		return err
	}
	defer q.Release()
	blurred, t, err := blur(context.Background(), q, img, sigma)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, blurred); err != nil {
		return err
	}
	if err := os.WriteFile(output, encoded.Bytes(), 0o666); err != nil {
		return err
	}
	_, err = fmt.Fprintf(report, "device    %s\nbuild     %v\nupload    %v\nkernels   %v\ndownload  %v\nwrote     %s (%d×%d)\n",
		q.Device().Name(), t.build, t.upload, t.kernels, t.download, output, img.Rect.Dx(), img.Rect.Dy())
	return err
}

// load reads an image as packed RGBA, or draws one for an empty path.
func load(path string) (*image.RGBA, error) {
	if path == "" {
		return rings(1280, 720), nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s is not a PNG or JPEG image: %w", path, err)
	}
	if pixels := int64(config.Width) * int64(config.Height); pixels > maxPixels {
		return nil, fmt.Errorf("%s has %d pixels, and the limit is %d", path, pixels, maxPixels)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	img := image.NewRGBA(image.Rectangle{Max: decoded.Bounds().Size()})
	draw.Draw(img, img.Rect, decoded, decoded.Bounds().Min, draw.Src)
	return img, nil
}

// rings draws sharp rings that get finer outwards.
func rings(width, height int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			dx, dy := x-width/2, y-height/2
			pixel := color.RGBA{20, 20, 40, 255}
			if (dx*dx+dy*dy)/6000%2 == 0 {
				pixel = color.RGBA{uint8(255 * x / width), uint8(255 * y / height), 220, 255}
			}
			img.SetRGBA(x, y, pixel)
		}
	}
	return img
}
