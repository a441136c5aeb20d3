package nn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/nn"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A classifier of two inputs and three classes.
func Example() {
	e := must(array.NewEngine(must(cl.Open()).Context()))
	defer e.Release()
	s := must(e.Begin(context.Background()))
	defer s.End()

	x := array.From(s, []float32{1, 2})
	weight := array.From(s, []float32{1, 0, 0, 1, 1, 1}, 3, 2)
	chances := nn.Softmax(s, nn.Linear(s, x, weight, nil))
	fmt.Printf("%.2f\n", must(chances.Read(s)))
	// Output: [0.09 0.24 0.67]
}

// All keys match equally here, so each query gets the mean of the values that it sees.
func ExampleAttention() {
	e := must(array.NewEngine(must(cl.Open()).Context()))
	defer e.Release()
	s := must(e.Begin(context.Background()))
	defer s.End()

	zeros := array.From(s, []float32{0, 0, 0}, 1, 1, 3, 1) // batch × heads × length × depth
	values := array.From(s, []float32{10, 20, 60}, 1, 1, 3, 1)
	fmt.Printf("%.1f\n", must(nn.Attention(s, zeros, zeros, values, nn.Causal()).Read(s)))
	// Output: [10.0 15.0 30.0]
}
