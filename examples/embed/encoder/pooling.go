package encoder

import (
	"context"
	"fmt"
	"math"
	"path"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/embed/internal/source"
	"gonum.org/v1/gonum/blas/blas32"
)

// A pooling makes one vector of those of a text's tokens, by reducing a term for each.
type pooling struct {
	op     array.Op
	term   *array.Func[float32]
	oldKey string // the boolean that chooses it in files from before pooling_mode
}

// term defines a function of x, which is an element of token i in a text of n tokens and some padding.
func term(expression string) *array.Func[float32] {
	return array.Define[float32]("x, int32 i, int32 n", expression)
}

var poolings = map[string]pooling{
	"mean":                 {array.OpSum, term("i < n ? x / n : 0"), "pooling_mode_mean_tokens"},
	"mean_sqrt_len_tokens": {array.OpSum, term("i < n ? x / sqrt(n) : 0"), "pooling_mode_mean_sqrt_len_tokens"},
	"weightedmean":         {array.OpSum, term("i < n ? x * (i+1) / (0.5 * n * (n+1)) : 0"), "pooling_mode_weightedmean_tokens"},
	"max":                  {array.OpMax, term("i < n ? x : -INFINITY"), "pooling_mode_max_tokens"},
	"cls":                  {array.OpSum, term("i == 0 ? x : 0"), "pooling_mode_cls_token"},
	"lasttoken":            {array.OpSum, term("i == n-1 ? x : 0"), "pooling_mode_lasttoken"},
}

func readPooling(ctx context.Context, files *source.Source, folder string) (pooling, error) {
	name := path.Join(folder, "config.json")
	var file map[string]any
	if err := files.ReadJSON(ctx, name, &file); err != nil {
		return pooling{}, err
	}
	modes := poolingModes(file)
	if len(modes) != 1 {
		return pooling{}, fmt.Errorf("%s: %d poolings side by side are not supported, only one", name, len(modes))
	}
	p, ok := poolings[fmt.Sprint(modes[0])]
	if !ok {
		return pooling{}, fmt.Errorf("%s: the pooling %q is not supported", name, fmt.Sprint(modes[0]))
	}
	return p, nil
}

// poolingModes returns the names of the poolings that a file asks for.
func poolingModes(file map[string]any) (modes []any) {
	if list, ok := file["pooling_mode"].([]any); ok {
		return list
	}
	if mode := file["pooling_mode"]; mode != nil {
		return []any{mode}
	}
	for mode, p := range poolings {
		if file[p.oldKey] == true {
			modes = append(modes, mode)
		}
	}
	if modes == nil {
		return []any{"mean"}
	}
	return modes
}

// finish scales a pooled vector to length 1 if the model says so. It returns nil for one that is not finite.
func finish(vector []float32, normalize bool) []float32 {
	v := blas32.Vector{N: len(vector), Inc: 1, Data: vector}
	length := math.Sqrt(float64(blas32.Dot(v, v)))
	if math.IsNaN(length) || math.IsInf(length, 0) {
		return nil
	}
	if normalize {
		blas32.Scal(float32(1/max(length, 1e-12)), v)
	}
	return vector
}
