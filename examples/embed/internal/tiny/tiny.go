// Package tiny generates a small sentence-transformers model with random weights, so that tests need
// no network.
package tiny

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/nlpodyssey/safetensors"
)

// The model's sizes.
const (
	Dim       = 32
	Heads     = 2
	Layers    = 2
	Inner     = 64 // the width of the feed-forward layers
	Positions = 64
	MaxTokens = 48
)

// Epsilon is that of the layer norms. It is large, so that a test notices if it is ignored.
const Epsilon = 0.01

// An Object is an object of JSON.
type Object = map[string]any

// Write saves the model in a new temporary folder. It takes the mean of the tokens, and normalises
// it. Every call gives the same weights.
func Write(t testing.TB) (folder string) {
	t.Helper()
	folder = t.TempDir()
	WriteJSON(t, folder, "config.json", Object{
		"model_type":              "bert",
		"vocab_size":              len(Vocabulary()),
		"hidden_size":             Dim,
		"num_attention_heads":     Heads,
		"num_hidden_layers":       Layers,
		"intermediate_size":       Inner,
		"max_position_embeddings": Positions,
		"type_vocab_size":         2,
		"hidden_act":              "gelu",
		"layer_norm_eps":          Epsilon,
	})
	WriteJSON(t, folder, "modules.json", []Object{
		{"path": "", "type": "sentence_transformers.models.Transformer"},
		{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
		{"path": "2_Normalize", "type": "sentence_transformers.models.Normalize"},
	})
	WriteJSON(t, folder, "1_Pooling/config.json", Object{"pooling_mode_mean_tokens": true})
	WriteJSON(t, folder, "sentence_bert_config.json", Object{"max_seq_length": MaxTokens})
	WriteJSON(t, folder, "tokenizer.json", tokenizer())
	WriteWeights(t, folder, Weights(), safetensors.F32)
	return folder
}

// WriteJSON adds a file to the model, or replaces one.
func WriteJSON(t testing.TB, folder, name string, value any) {
	t.Helper()
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	WriteFile(t, folder, name, data)
}

// WriteFile is WriteJSON for any bytes.
func WriteFile(t testing.TB, folder, name string, data []byte) {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}
