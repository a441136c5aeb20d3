//go:build reference

// Package reference asks Python's libraries for the right answers. The environment variable
// EMBED_PYTHON names a Python that has them, as "make test-embed" sees to.
package reference

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
)

//go:embed reference.py
var script string

// IDs is what the library tokenizers makes of texts, with at most limit ids for each.
func IDs(t testing.TB, model string, texts []string, limit int) [][]int32 {
	return call[[][]int32](t, "token_ids", model, texts, limit)
}

// ONNXVectors runs a model's ONNX file in ONNX Runtime, and normalises the mean of each text's tokens.
func ONNXVectors(t testing.TB, model string, texts [][]int32) [][]float32 {
	return call[[][]float32](t, "onnx_vectors", model, texts)
}

// NumPyVectors is ONNXVectors for a model that has only safetensors.
func NumPyVectors(t testing.TB, model string, texts [][]int32) [][]float32 {
	return call[[][]float32](t, "numpy_vectors", model, texts)
}

// SaveAsFloat16 copies a model to a temporary folder, with its weights in float16.
func SaveAsFloat16(t testing.TB, model string) (folder string) {
	return call[string](t, "save_as_float16", model, t.TempDir())
}

// call runs a function of the script.
func call[T any](t testing.TB, function string, args ...any) (result T) {
	t.Helper()
	python := os.Getenv("EMBED_PYTHON")
	if python == "" {
		t.Fatal("EMBED_PYTHON is not set; run make test-embed")
	}
	input, err := json.Marshal(args)
	if err != nil {
		t.Fatal(err)
	}
	var log bytes.Buffer
	command := exec.CommandContext(t.Context(), python, "-c", script, function)
	command.Stdin, command.Stderr = bytes.NewReader(input), &log
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", function, err, &log)
	}
	if err := json.Unmarshal(output, &result); err != nil {
		t.Fatal(err)
	}
	return result
}
