package encoder_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/embed/encoder"
)

func Example() {
	ctx := context.Background()
	q, err := cl.Open()
	if err != nil {
		log.Fatal(err)
	}
	engine, err := array.NewEngine(q.Context())
	if err != nil {
		log.Fatal(err)
	}
	model, err := encoder.Load(ctx, engine, "sentence-transformers/all-MiniLM-L6-v2", encoder.WithProgress(os.Stderr))
	if err != nil {
		log.Fatal(err)
	}
	defer model.Release()

	vectors, err := model.Embed(ctx, []string{"A cat sat on the mat.", "Shares fell on Monday."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(vectors), "vectors of", model.Dim(), "elements")
}
