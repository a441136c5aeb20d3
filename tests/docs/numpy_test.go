package docs

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

// The tables are dealt out to three tests, so that separate processes can compile their kernels.
var (
	movingTables    = []string{"Creating and converting", "Shapes", "Indexing"}
	searchingTables = []string{"Searching, sets and groups"}
	computingTables = []string{"Statistics", "Complex numbers and products"}
)

func TestRowsThatMoveElementsMatchNumPy(t *testing.T) { runTables(t, movingTables) }
func TestRowsThatSearchMatchNumPy(t *testing.T)       { runTables(t, searchingTables) }
func TestRowsThatComputeMatchNumPy(t *testing.T)      { runTables(t, computingTables) }

// runTables runs each row in a scope of its own, because some change the example arrays.
func runTables(t *testing.T, headings []string) {
	engine := check.Own(array.NewEngine(cltest.Open(t).Context()))(t)
	for _, heading := range headings {
		for i, source := range sourceOfTables(t).rows[heading] {
			t.Run(source.numpy, func(t *testing.T) {
				s := check.Must(engine.Begin(t.Context()))
				defer s.End()
				r := tables(s)[heading][i]
				if got := show(t, s, r.clgo()); got != r.want {
					t.Errorf("%s gives %s, and %s gives %s", source.clgo, got, r.numpy, r.want)
				}
				check.OK(t, s.Err())
			})
		}
	}
}

// show prints a row's result in nested brackets, to five digits.
func show(t *testing.T, s *array.Scope, result any) string {
	switch x := result.(type) {
	case *array.Array[float32]:
		return showArray(t, s, x, "%.5g")
	case *array.Array[complex64]:
		return showArray(t, s, x, "%.5g")
	case *array.Array[int32]:
		return showArray(t, s, x, "%d")
	case *array.Array[int64]:
		return showArray(t, s, x, "%d")
	case *array.Array[array.Bool]:
		return showArray(t, s, x, "%d")
	case list:
		var parts []string
		for _, part := range x {
			parts = append(parts, show(t, s, part))
		}
		return strings.Join(parts, ", ")
	}
	return fmt.Sprint(result)
}

func showArray[T array.Value](t *testing.T, s *array.Scope, a *array.Array[T], format string) string {
	values, err := a.Read(s)
	check.OK(t, err)
	return nest(values, a.Shape(), format)
}

func nest[T any](values []T, shape []int, format string) string {
	if len(shape) == 0 {
		return fmt.Sprintf(format, values[0])
	}
	if len(values) == 0 {
		return "[]"
	}
	var parts []string
	for part := range slices.Chunk(values, len(values)/shape[0]) {
		parts = append(parts, nest(part, shape[1:], format))
	}
	return "[" + strings.Join(parts, " ") + "]"
}
