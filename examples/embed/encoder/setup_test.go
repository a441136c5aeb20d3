package encoder

import (
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/embed/internal/tiny"
)

// openEngine gives all tests one engine, so that each kernel compiles once.
var openEngine = sync.OnceValues(func() (*array.Engine, error) {
	q, err := cl.Open()
	if err != nil {
		return nil, err
	}
	return array.NewEngine(q.Context())
})

func engine(t testing.TB) *array.Engine {
	t.Helper()
	e, err := openEngine()
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func load(t testing.TB, nameOrFolder string, opts ...Option) *Model {
	t.Helper()
	m, err := Load(t.Context(), engine(t), nameOrFolder, opts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Release)
	return m
}

func embed(t testing.TB, m *Model, texts [][]int32) [][]float32 {
	t.Helper()
	vectors, err := m.EmbedTokens(t.Context(), texts)
	if err != nil || len(vectors) != len(texts) {
		t.Fatalf("got %d vectors for %d texts, and %v", len(vectors), len(texts), err)
	}
	return vectors
}

func readFile(t testing.TB, folder, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func remove(t testing.TB, folder, name string) {
	t.Helper()
	if err := os.Remove(filepath.Join(folder, name)); err != nil {
		t.Fatal(err)
	}
}

// set changes some keys of a JSON file, which need not exist.
func set(t testing.TB, folder, name string, keys tiny.Object) {
	t.Helper()
	file := tiny.Object{}
	if data, err := os.ReadFile(filepath.Join(folder, name)); err == nil {
		if err := json.Unmarshal(data, &file); err != nil {
			t.Fatal(err)
		}
	}
	maps.Copy(file, keys)
	tiny.WriteJSON(t, folder, name, file)
}

// modulesOf is the content of a modules.json as current sentence-transformers saves it.
func modulesOf(classes ...string) (list []tiny.Object) {
	for _, class := range classes {
		path := map[string]string{"Pooling": "1_Pooling"}[class]
		list = append(list, tiny.Object{"type": "sentence_transformers.base.modules." + class, "path": path})
	}
	return list
}

// randomTexts makes a text of each length.
func randomTexts(lengths ...int) [][]int32 {
	random, vocabulary := rand.New(rand.NewPCG(3, 4)), int32(len(tiny.Vocabulary()))
	texts := make([][]int32, len(lengths))
	for i, length := range lengths {
		for range length {
			texts[i] = append(texts[i], random.Int32N(vocabulary))
		}
	}
	return texts
}

func wantNear[T float32 | float64](t testing.TB, got []float32, want []T, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d elements, want %d", len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(float64(got[i])-float64(want[i])) <= tolerance) {
			t.Fatalf("element %d is %v, want %v within %v", i, got[i], want[i], tolerance)
		}
	}
}
