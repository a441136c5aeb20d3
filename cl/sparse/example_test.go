package sparse_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/sparse"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A matrix of two rows and three columns, and its transpose, each times a vector.
func Example() {
	ctx := context.Background()
	e := must(array.NewEngine(must(cl.Open()).Context()))
	defer e.Release()

	// 1 0 2
	// 0 3 0
	m := must(sparse.FromTriplets(ctx, e, 2, 3, []int32{0, 1, 0}, []int32{0, 1, 2}, []float32{1, 3, 2}))
	defer m.Release()
	transposed := must(m.Transpose(ctx, e))
	defer transposed.Release()

	s := must(e.Begin(ctx))
	defer s.End()
	fmt.Println(must(m.Mul(s, array.From(s, []float32{1, 10, 100})).Read(s)))
	fmt.Println(must(transposed.Mul(s, array.From(s, []float32{1, 10})).Read(s)))
	// Output:
	// [201 30]
	// [1 30 2]
}

// The temperatures of three points along a rod, whose ends are held at 100 and 20 degrees.
func ExampleConjugateGradients() {
	ctx := context.Background()
	e := must(array.NewEngine(must(cl.Open()).Context()))
	defer e.Release()

	offsets, column := []int32{0, 2, 5, 7}, []int32{0, 1, 0, 1, 2, 1, 2}
	a := must(sparse.FromCSR(ctx, e, 3, 3, offsets, column, []float32{2, -1, -1, 2, -1, -1, 2}))
	defer a.Release()

	s := must(e.Begin(ctx))
	defer s.End()
	solution := must(sparse.ConjugateGradients(s, a, array.From(s, []float32{100, 0, 20}), 1e-5, 100))
	fmt.Printf("%.1f after %d iterations\n", must(solution.X.Read(s)), solution.Iterations)
	// Output: [80.0 60.0 40.0] after 3 iterations
}
