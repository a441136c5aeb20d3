package main

import (
	"context"
	"embed"
	"image"
	"math"
	"time"

	"github.com/clgo-dev/clgo/cl"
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

// blur blurs a packed image on q, which must have profiling.
func blur(ctx context.Context, q *cl.CommandQueue, img *image.RGBA, sigma float64) (*image.RGBA, times, error) {
	var t times
	c, start := q.Context(), time.Now()
	program, err := c.BuildFS(ctx, kernels, "blur.cl")
	if err != nil {
		return nil, t, err
	}
	defer program.Release()
	kernel, err := program.CreateKernel("blur")
	if err != nil {
		return nil, t, err
	}
	defer kernel.Release()
	t.build, start = time.Since(start), time.Now()

	pixels, err := cl.BufferOf(c, img.Pix)
	if err != nil {
		return nil, t, err
	}
	defer pixels.Release()
	scratch, err := cl.NewBuffer[uint8](c, len(img.Pix))
	if err != nil {
		return nil, t, err
	}
	defer scratch.Release()
	weights, err := cl.BufferOf(c, gaussian(sigma))
	if err != nil {
		return nil, t, err
	}
	defer weights.Release()
	t.upload = time.Since(start)

	width, height := img.Rect.Dx(), img.Rect.Dy()
	size, grid := cl.Vec2[int32]{X: int32(width), Y: int32(height)}, cl.Grid(width, height).Group(32, 8).RoundUp()
	from, to := pixels, scratch
	for _, step := range []cl.Vec2[int32]{{X: 1}, {Y: 1}} {
		pass, err := q.EnqueueLaunch(kernel, grid, nil, from, to, size, step, weights, weights.Len()/2)
		if err != nil {
			return nil, t, err
		}
		defer pass.Release()
		if err := pass.Wait(ctx); err != nil {
			return nil, t, err
		}
		took, err := pass.Duration()
		if err != nil {
			return nil, t, err
		}
		t.kernels += took
		from, to = to, from
	}

	out, start := image.NewRGBA(img.Rect), time.Now()
	err = pixels.Read(ctx, q, 0, out.Pix)
	t.download = time.Since(start)
	return out, t, err
}
