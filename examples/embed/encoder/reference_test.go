//go:build reference

package encoder

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/examples/embed/internal/awkward"
	"github.com/clgo-dev/clgo/examples/embed/internal/reference"
)

const miniLM = "sentence-transformers/all-MiniLM-L6-v2"

func TestReferenceVectorsOfONNXRuntime(t *testing.T) {
	ids := reference.IDs(t, miniLM, awkward.Texts, 256)
	want := reference.ONNXVectors(t, "Xenova/all-MiniLM-L6-v2", ids)
	halves := reference.SaveAsFloat16(t, miniLM)
	t.Run("float32", func(t *testing.T) { compare(t, load(t, miniLM), ids, want, 1e-4) })
	t.Run("float16", func(t *testing.T) { compare(t, load(t, miniLM, WithFloat16()), ids, want, 2e-3) })
	t.Run("float16 weights in float32", func(t *testing.T) { compare(t, load(t, halves), ids, want, 2e-3) })
	t.Run("float16 weights in float16", func(t *testing.T) { compare(t, load(t, halves, WithFloat16()), ids, want, 2e-3) })
}

func TestReferenceVectorsOfADeeperModel(t *testing.T) {
	const model = "sentence-transformers/all-MiniLM-L12-v2"
	ids := reference.IDs(t, model, awkward.Texts, 128)
	want := reference.NumPyVectors(t, model, ids)
	t.Run("float32", func(t *testing.T) { compare(t, load(t, model), ids, want, 1e-4) })
	t.Run("float16", func(t *testing.T) { compare(t, load(t, model, WithFloat16()), ids, want, 2e-3) })
}

func TestReferenceModelsOfOtherKindsAreRefused(t *testing.T) {
	for model, want := range map[string]string{
		"all-mpnet-base-v2":                     `the architecture "mpnet" is not supported`,
		"paraphrase-multilingual-MiniLM-L12-v2": `"Unigram" is not supported`,
	} {
		if _, err := Load(t.Context(), engine(t), model); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// compare checks the ids and the vectors of the awkward texts.
func compare(t *testing.T, m *Model, wantIDs [][]int32, want [][]float32, tolerance float64) {
	vectors, err := m.Embed(t.Context(), awkward.Texts)
	if err != nil {
		t.Fatal(err)
	}
	leastCosine, largestDifference := 1.0, 0.0
	for i, text := range awkward.Texts {
		if ids, _ := m.Tokenize(text); !slices.Equal(ids, wantIDs[i]) {
			t.Errorf("%+q: got %v, want %v", text, ids, wantIDs[i])
		}
		cosine := sum(m.Dim(), func(j int) float64 { return float64(vectors[i][j]) * float64(want[i][j]) })
		leastCosine = min(leastCosine, cosine)
		for j := range want[i] {
			largestDifference = max(largestDifference, math.Abs(float64(vectors[i][j]-want[i][j])))
		}
	}
	t.Logf("the least cosine is %.7f, and the largest difference %.1e", leastCosine, largestDifference)
	if !(leastCosine >= 0.9999 && largestDifference <= tolerance) {
		t.Errorf("want at least 0.9999, and at most %v", tolerance)
	}
}
