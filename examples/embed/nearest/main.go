// Nearest prints a few sentences in the order of how near they are in meaning to a question. It is the
// shortest model of using package encoder.
//
//	nearest [-model NAME_OR_FOLDER] [question]
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/embed/encoder"
)

var sentences = []string{
	"The night train to Vienna leaves from platform four.",
	"Let the dough rise for an hour before it goes in the oven.",
	"Our kitten sleeps all afternoon on the warm windowsill.",
	"A graphics card multiplies large matrices very quickly.",
	"Heavy rain and strong winds are expected tomorrow.",
	"The central bank raised interest rates again.",
}

func main() {
	model := flag.String("model", "sentence-transformers/all-MiniLM-L6-v2", "a model's name on Hugging Face, or its folder")
	flag.Parse()
	question := cmp.Or(strings.Join(flag.Args(), " "), "How do I bake bread?")
	if err := run(context.Background(), os.Stdout, *model, question); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, nameOrFolder, question string) error {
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
	var options []encoder.Option
	if term.IsTerminal(int(os.Stderr.Fd())) {
		options = append(options, encoder.WithProgress(os.Stderr))
	}
	model, err := encoder.Load(ctx, engine, nameOrFolder, options...)
	if err != nil {
		return err
	}
	defer model.Release()

	vectors, err := model.Embed(ctx, append([]string{question}, sentences...))
	if err != nil {
		return err
	}
	scores := map[string]float64{}
	for i, sentence := range sentences {
		scores[sentence] = cosine(vectors[0], vectors[i+1])
	}
	nearestFirst := func(a, b string) int { return cmp.Compare(scores[b], scores[a]) }
	fmt.Fprintln(out, question)
	for _, sentence := range slices.SortedFunc(slices.Values(sentences), nearestFirst) {
		fmt.Fprintf(out, "%6.2f  %s\n", scores[sentence], sentence)
	}
	return nil
}

func cosine(a, b []float32) float64 { return dot(a, b) / math.Sqrt(dot(a, a)*dot(b, b)) }

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}
