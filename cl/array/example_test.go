package array_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// The softmax of each row, and its two likeliest columns.
func Example() {
	engine := must(array.NewEngine(must(cl.Open()).Context()))
	defer engine.Release()
	s := must(engine.Begin(context.Background()))
	defer s.End()

	x := array.From(s, []float32{1, 2, 3, 5, 0, 4}, 2, 3)
	weights := array.Define[float32]("x, top", "exp(x - top)").Map(s, x, array.Reduce(s, array.OpMax, x, array.KeepAxis()))
	softmax := array.Div(s, weights, array.Reduce(s, array.OpSum, weights, array.KeepAxis()))
	best, columns := array.TopK(s, softmax, 2)
	fmt.Printf("%.2f %v\n", must(best.Read(s)), must(columns.Read(s)))
	// Output: [0.67 0.24 0.73 0.27] [2 1 0 2]
}

func ExampleNewOp() {
	engine := must(array.NewEngine(must(cl.Open()).Context()))
	defer engine.Release()
	s := must(engine.Begin(context.Background()))
	defer s.End()

	fillForward := array.NewOp("b != 0 ? b : a", "0")
	fmt.Println(must(array.Scan(s, fillForward, array.From(s, []int32{0, 7, 0, 0, 2, 0})).Read(s)))
	// Output: [0 7 7 7 2 2]
}

// A layer of a model: a product, a bias and a ReLU, in one kernel.
func ExampleThen() {
	engine := must(array.NewEngine(must(cl.Open()).Context()))
	defer engine.Release()
	s := must(engine.Begin(context.Background()))
	defer s.End()

	x, weights := array.From(s, []float32{1, 2}), array.From(s, []float32{1, 1, 1, -1, 0, 3}, 3, 2)
	layer := array.Define[float32]("sum, bias", "max(sum + bias, 0)")
	y := array.MatMul(s, x, weights.T(), array.Then(layer, array.From(s, []float32{10, 0, -1})))
	fmt.Println(must(y.Read(s)))
	// Output: [13 0 5]
}

// The two vectors that best match a query.
func ExampleMatMulTopK() {
	engine := must(array.NewEngine(must(cl.Open()).Context()))
	defer engine.Release()
	s := must(engine.Begin(context.Background()))
	defer s.End()

	query, vectors := array.From(s, []float32{1, 2}), array.From(s, []float32{1, 1, 1, -1, 0, 3}, 3, 2)
	scores, rows := array.MatMulTopK[float32](s, query, vectors.T(), 2)
	fmt.Println(must(scores.Read(s)), must(rows.Read(s)))
	// Output: [6 3] [2 0]
}
