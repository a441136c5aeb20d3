package cl_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/clgo-dev/clgo/cl"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleCommandQueue_Launch() {
	ctx, q := context.Background(), must(cl.Open())
	defer q.Release()
	program := must(q.Context().Build(ctx, `kernel void scale(global float *x, float a) { x[get_global_id(0)] *= a; }`))
	scale, x := must(program.CreateKernel("scale")), must(cl.BufferOf(q.Context(), []float32{1, 2, 3}))

	fmt.Println(q.Launch(scale, cl.Grid(x.Len()), x, int32(2)))
	fmt.Println(q.Launch(scale, cl.Grid(x.Len()), x, 2.5))
	fmt.Println(must(x.ReadAll(ctx, q)))
	// Output:
	// cl: launch scale: argument 1 (float a): got int32; pass a float32
	// <nil>
	// [2.5 5 7.5]
}

func ExampleContext_BuildFS() {
	q := must(cl.Open())
	defer q.Release()
	files := fstest.MapFS{
		"main.cl":    {Data: []byte(`#include "lib/math.h"`)},
		"lib/math.h": {Data: []byte("\nfloat twice(float x) { return 2 * y; }")},
	}
	_, err := q.Context().BuildFS(context.Background(), files, "main.cl")
	if log := cl.BuildError(""); errors.As(err, &log) {
		fmt.Println(log.Diagnostics()[0])
	}
	// Output: lib/math.h:2:35: error: use of undeclared identifier 'y'
}

func ExampleEvent_Wait() {
	q := must(cl.Open())
	defer q.Release()
	never := must(q.Context().CreateUserEvent())
	defer never.Release()

	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	fmt.Println(never.Wait(ctx))
	// Output: cl: wait: context deadline exceeded
}

func ExamplePooledBuffer() {
	q := must(cl.Open())
	defer q.Release()
	for range 100 {
		must(cl.PooledBuffer[float32](q, 1024)).Release()
	}
	stats := q.Context().Stats()
	fmt.Println(stats.PoolMisses, stats.PoolHits, stats.Bytes)
	// Output: 1 99 4096
}
