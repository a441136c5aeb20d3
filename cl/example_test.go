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

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	exitOn(err)
	return value
}

func ExampleOpen() {
	q, err := cl.Open(cl.WithBudget(1 << 20))
	if err != nil {
		log.Fatal(err) // it says what to install
	}
	defer q.Release()

	_, err = cl.NewBuffer[float32](q.Context(), 1<<20)
	fmt.Println(errors.Is(err, cl.ErrMemObjectAllocationFailure))
	// Output: true
}

func ExampleContext_Build() {
	ctx, q := context.Background(), must(cl.Open())
	defer q.Release()
	const source = `kernel void count(global int *x) { x[get_global_id(0)] = STEP * get_global_id(0); }`
	program := must(q.Context().Build(ctx, source, cl.WithDefine("STEP", 10)))

	x := must(cl.NewBuffer[int32](q.Context(), 4))
	exitOn(q.Launch(must(program.CreateKernel("count")), cl.Grid(x.Len()), x))
	fmt.Println(must(x.ReadAll(ctx, q)))
	// Output: [0 10 20 30]
}

func ExampleBuffer_Read() {
	ctx, q := context.Background(), must(cl.Open())
	defer q.Release()
	x := must(cl.BufferOf(q.Context(), []int32{1, 2, 3, 4, 5}))

	middle := make([]int32, 3)
	exitOn(x.Read(ctx, q, 1, middle)) // the offset counts elements
	fmt.Println(middle)
	// Output: [2 3 4]
}

func ExampleBuffer_Write() {
	ctx, q := context.Background(), must(cl.Open())
	defer q.Release()
	x := must(cl.NewBuffer[float32](q.Context(), 4))

	exitOn(x.Fill(q, -1))
	exitOn(x.Write(ctx, q, 2, []float32{0.5, 1.5}))
	fmt.Println(must(x.ReadAll(ctx, q)))
	// Output: [-1 -1 0.5 1.5]
}

func ExampleLocal() {
	ctx, q := context.Background(), must(cl.Open())
	defer q.Release()
	program := must(q.Context().Build(ctx, `
		kernel void reverse_groups(global int *x, local int *shared) {
			shared[get_local_id(0)] = x[get_global_id(0)];
			barrier(CLK_LOCAL_MEM_FENCE);
			x[get_global_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)];
		}`))
	x := must(cl.BufferOf(q.Context(), []int32{1, 2, 3, 4, 5, 6}))

	exitOn(q.Launch(must(program.CreateKernel("reverse_groups")), cl.Grid(6).Group(3), x, cl.Local[int32](3)))
	fmt.Println(must(x.ReadAll(ctx, q)))
	// Output: [3 2 1 6 5 4]
}

func ExampleCommandQueue_Wait() {
	q := must(cl.Open())
	defer q.Release()
	x := must(cl.NewBuffer[float32](q.Context(), 1024))
	exitOn(x.Fill(q, 1)) // returns before the device has done it

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	fmt.Println(q.Wait(ctx))
	// Output: <nil>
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
