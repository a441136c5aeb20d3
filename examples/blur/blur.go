package main

import (
	"context"
	"embed"
	"math"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/examples/picture"
)

//go:embed blur.cl
var kernels embed.FS

// times is where the time went. kernels is on the device's clock.
type times struct{ build, upload, kernels, download time.Duration }

// gaussian returns weights out to three standard deviations, which sum to one.
func gaussian(sigma float64) []float32 {
	radius := int(math.Ceil(3 * sigma))
	exact, sum := make([]float64, 2*radius+1), 0.0
	for i := range exact {
		exact[i] = math.Exp(-math.Pow(float64(i-radius)/sigma, 2) / 2)
		sum += exact[i]
	}
	weights := make([]float32, len(exact))
	for i := range weights {
		weights[i] = float32(exact[i] / sum)
	}
	return weights
}

// blur blurs p in place on q, which must have profiling.
func blur(ctx context.Context, q *cl.CommandQueue, p *picture.Picture, sigma float64) (times, error) {
	var t times
	c := q.Context()

	start := time.Now()
	program, err := c.BuildFS(ctx, kernels, "blur.cl")
	if err != nil {
		return t, err
	}
	defer program.Release()
	t.build = time.Since(start)

	start = time.Now()
	sums, err := cl.NewBuffer[cl.Vec4[float32]](c, len(p.Pixels))
	if err != nil {
		return t, err
	}
	defer sums.Release()
	pixels, err := cl.BufferOf(c, p.Pixels)
	if err != nil {
		return t, err
	}
	defer pixels.Release()
	weights, err := cl.BufferOf(c, gaussian(sigma))
	if err != nil {
		return t, err
	}
	defer weights.Release()
	t.upload = time.Since(start)

	grid := cl.Grid(p.Width, p.Height).Group(32, 8).RoundUp()
	radius := weights.Len() / 2
	rows, err := launch(ctx, q, program, "blur_rows", grid, pixels, sums, p.Width, p.Height, weights, radius)
	if err != nil {
		return t, err
	}
	columns, err := launch(ctx, q, program, "blur_columns", grid, sums, pixels, p.Width, p.Height, weights, radius)
	if err != nil {
		return t, err
	}
	t.kernels = rows + columns

	start = time.Now()
	err = pixels.Read(ctx, q, 0, p.Pixels)
	t.download = time.Since(start)
	return t, err
}

// launch runs one of a program's kernels, waits for it, and returns its time on the device.
func launch(ctx context.Context, q *cl.CommandQueue, program *cl.Program, name string, grid cl.Range, args ...any) (time.Duration, error) {
	kernel, err := program.CreateKernel(name)
	if err != nil {
		return 0, err
	}
	defer kernel.Release()
	event, err := q.EnqueueLaunch(kernel, grid, nil, args...)
	if err != nil {
		return 0, err
	}
	defer event.Release()
	if err := event.Wait(ctx); err != nil {
		return 0, err
	}
	return event.Duration()
}
