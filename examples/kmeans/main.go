// Kmeans clusters the colours of a PNG or JPEG on the best OpenCL device. It writes the picture in
// k colours as an upright PNG, and prints each colour's share. With no image it draws one.
//
//	kmeans [-k 8] [-o clustered.png] [-steps 100] [image]
//
// The result repeats exactly on one device. Colours are compared and written with the precision of
// 8 bits a channel, and a picture with no more than k of them keeps them all.
//
// Every pixel keeps its alpha, and counts in proportion to it. So the colour under a fully
// transparent pixel has no effect, and is written as black.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/picture"
)

const maxColours = 1024

func main() {
	k := flag.Int("k", 8, fmt.Sprintf("the number of colours, from 1 to %d", maxColours))
	output := flag.String("o", "clustered.png", "the PNG to write")
	steps := flag.Int("steps", 100, "the most steps to take, if the clusters do not settle sooner")
	flag.Parse()
	if flag.NArg() > 1 {
		fmt.Fprintln(os.Stderr, "usage: kmeans [-k 8] [-o clustered.png] [-steps 100] [image]")
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), *output, *k, *steps); err != nil {
		fmt.Fprintln(os.Stderr, "kmeans:", err)
		os.Exit(1)
	}
}

func run(report io.Writer, input, output string, k, steps int) error {
	if k < 1 || k > maxColours {
		return fmt.Errorf("-k %d is not between 1 and %d", k, maxColours)
	}
	if steps < 1 {
		return fmt.Errorf("-steps %d is less than 1", steps)
	}
	if _, err := os.Stat(filepath.Dir(output)); err != nil {
		return fmt.Errorf("-o %s has no folder to go in: %w", output, err)
	}
	p, err := load(input)
	if err != nil {
		return err
	}
	c := takeCensus(p)
	if len(c.colours) == 0 {
		return fmt.Errorf("%s is fully transparent, so it has no colours to cluster", input)
	}

	q, err := cl.Open()
	if err != nil {
		return err
	}
	defer q.Release()
	engine, err := array.NewEngine(q.Context())
	if err != nil {
		return err
	}
	defer engine.Release()
	replacements, changing, err := cluster(context.Background(), engine, c, k, steps)
	if err != nil {
		return err
	}

	c.repaint(p, replacements)
	if err := p.Save(output); err != nil {
		return err
	}
	ending := "settled"
	if changing == steps {
		ending = "stopped by -steps"
	}
	_, err = fmt.Fprintf(report, "device   %s\ncolours  %d\nsteps    %d, %s\nwrote    %s (%d×%d)\n\n%s",
		q.Device().Name(), len(c.colours), changing, ending, output, p.Width, p.Height, palette(replacements, c.weights))
	return err
}

// load reads a PNG or JPEG, or draws a picture for an empty path.
func load(path string) (*picture.Picture, error) {
	if path == "" {
		return sunset(1280, 720), nil
	}
	return picture.Load(path)
}
