// Blur applies a Gaussian blur to a PNG or JPEG on the best OpenCL device. The PNG that it writes
// is upright, and has 16 bits a channel if the input has.
//
//	blur [-o blurred.png] [-sigma 4] [image]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/examples/picture"
)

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
	p, err := load(input)
	if err != nil {
		return err
	}
	q, err := cl.Open(cl.WithProfiling())
	if err != nil {
		return err
	}
	defer q.Release()
	t, err := blur(context.Background(), q, p, sigma)
	if err != nil {
		return err
	}
	if err := p.Save(output); err != nil {
		return err
	}
	_, err = fmt.Fprintf(report, "device    %s\nbuild     %v\nupload    %v\nkernels   %v\ndownload  %v\nwrote     %s (%d×%d)\n",
		q.Device().Name(), t.build, t.upload, t.kernels, t.download, output, p.Width, p.Height)
	return err
}

// load reads a PNG or JPEG, or draws a picture for an empty path.
func load(path string) (*picture.Picture, error) {
	if path == "" {
		return rings(1280, 720), nil
	}
	return picture.Load(path)
}
