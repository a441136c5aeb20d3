// Hello runs a kernel on the best OpenCL device.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/clgo-dev/clgo/cl"
)

const source = `kernel void scale(global float *x, float a) { x[get_global_id(0)] *= a; }`

func main() {
	ctx := context.Background()
	q := must(cl.Open())
	program := must(q.Context().Build(ctx, source))
	scale := must(program.CreateKernel("scale"))
	x := must(cl.BufferOf(q.Context(), []float32{1, 2, 3}))
	if err := q.Launch(scale, cl.Grid(x.Len()), x, 2.5); err != nil {
		log.Fatal(err)
	}
	fmt.Println(must(x.ReadAll(ctx, q))) // [2.5 5 7.5]
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
