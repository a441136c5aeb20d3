package encoder

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/examples/embed/internal/tiny"
	"github.com/nlpodyssey/safetensors"
)

var jsonFiles = []string{"modules.json", "config.json", "1_Pooling/config.json", "sentence_bert_config.json", "tokenizer.json"}

// wantRefusal also checks that nothing stays on the device.
func wantRefusal(t *testing.T, folder, want string) {
	t.Helper()
	e := engine(t)
	held := func() int64 { return cl.ReadStats().Bytes - cl.ReadStats().PooledBytes }
	before := held()
	if _, err := Load(t.Context(), e, folder); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
	if after := held(); after > before {
		t.Errorf("%d bytes stay on the device", after-before)
	}
}

func TestOtherLayoutsOfTheFiles(t *testing.T) {
	folder := tiny.Write(t)
	renamed := map[string]tiny.Tensor{"cls.unused": {Shape: []uint64{1}, Values: []float32{1}}}
	for name, tensor := range tiny.Weights() {
		renamed["bert."+strings.NewReplacer("Norm.weight", "Norm.gamma", "Norm.bias", "Norm.beta").Replace(name)] = tensor
	}
	tiny.WriteWeights(t, folder, renamed, safetensors.F32)
	for _, name := range jsonFiles {
		fromWindows := "\uFEFF" + strings.ReplaceAll(string(readFile(t, folder, name)), "\n", "\r\n")
		tiny.WriteFile(t, folder, name, []byte(fromWindows))
	}
	wantPlainVectors(t, load(t, folder), 1e-5)

	outer := t.TempDir()
	if err := os.CopyFS(filepath.Join(outer, "0_Transformer"), os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	modules := modulesOf("Transformer", "Pooling", "Normalize")
	modules[0]["path"], modules[1]["path"] = "0_Transformer", "0_Transformer/1_Pooling"
	tiny.WriteJSON(t, outer, "modules.json", modules)
	wantPlainVectors(t, load(t, outer), 1e-5)
}

func TestTheLongestInput(t *testing.T) {
	for _, c := range []struct {
		sentence, tokenizer any
		want                int
	}{{10, 20, 10}, {nil, 20, 20}, {nil, 1e30, tiny.Positions}, {nil, nil, tiny.Positions}, {1000, 20, tiny.Positions}} {
		folder := tiny.Write(t)
		remove(t, folder, "sentence_bert_config.json")
		if c.sentence != nil {
			set(t, folder, "sentence_bert_config.json", tiny.Object{"max_seq_length": c.sentence})
		}
		set(t, folder, "tokenizer_config.json", tiny.Object{"model_max_length": c.tokenizer})
		m := load(t, folder)
		ids, err := m.Tokenize(strings.Repeat("cat ", 100))
		if err != nil || len(ids) != c.want || m.MaxTokens() != c.want {
			t.Fatalf("%+v: got %d ids of at most %d, and %v", c, len(ids), m.MaxTokens(), err)
		}
		wantNear(t, embed(t, m, [][]int32{ids})[0], plainVector(ids), 1e-5)
	}
}

func TestTheFilesDecideOnLowerCase(t *testing.T) {
	folder := tiny.Write(t)
	want := func(tokens ...string) {
		t.Helper()
		ids, err := load(t, folder).Tokenize("Cat càt")
		if err != nil {
			t.Fatal(err)
		}
		if got := []string{tiny.Vocabulary()[ids[1]], tiny.Vocabulary()[ids[2]]}; !slices.Equal(got, tokens) {
			t.Errorf("got %v, want %v", got, tokens)
		}
	}
	want("cat", "cat")
	set(t, folder, "tokenizer_config.json", tiny.Object{"do_lower_case": false})
	want("[UNK]", "[UNK]")
	set(t, folder, "sentence_bert_config.json", tiny.Object{"do_lower_case": true})
	want("cat", "[UNK]")
	set(t, folder, "tokenizer_config.json", tiny.Object{"tokenizer_class": "PreTrainedTokenizerFast"})
	want("cat", "cat")
}

func TestUnsupportedSettings(t *testing.T) {
	const extras = "config_sentence_transformers.json"
	for _, c := range []struct {
		file string
		keys tiny.Object
		want string
	}{
		{"config.json", tiny.Object{"model_type": "mpnet"}, `the architecture "mpnet" is not supported`},
		{"config.json", tiny.Object{"is_decoder": true}, "a decoder is not supported"},
		{"config.json", tiny.Object{"position_embedding_type": "alibi"}, `"alibi" are not supported`},
		{"config.json", tiny.Object{"hidden_act": "geglu"}, `"geglu" is not supported`},
		{"config.json", tiny.Object{"num_attention_heads": 0}, "must be positive"},
		{"config.json", tiny.Object{"num_attention_heads": 5}, "does not divide"},
		{"config.json", tiny.Object{"layer_norm_eps": -1}, "layer_norm_eps is negative"},
		{"config.json", tiny.Object{"hidden_size": 512}, "depth 256 are not supported"},
		{"config.json", tiny.Object{"hidden_size": "wide"}, "config.json is damaged"},
		{"config.json", tiny.Object{"vocab_size": 50}, "has only 50 embeddings"},
		{"config.json", tiny.Object{"intermediate_size": 65}, "dense.weight has the shape [64 32], but config.json implies [65 32]"},
		{"config.json", tiny.Object{"max_position_embeddings": 1 << 50}, "position_embeddings.weight has the shape"},
		{"config.json", tiny.Object{"num_hidden_layers": 1 << 50}, "lacks the tensor encoder.layer.2.attention.self.query.weight"},
		{"1_Pooling/config.json", tiny.Object{"pooling_mode_cls_token": true}, "2 poolings"},
		{"1_Pooling/config.json", tiny.Object{"pooling_mode": "median"}, `"median" is not supported`},
		{"sentence_bert_config.json", tiny.Object{"max_seq_length": 0}, "no room for text"},
		{"tokenizer_config.json", tiny.Object{"truncation_side": "left"}, "on the left is not supported"},
		{"tokenizer.json", tiny.Object{"model": tiny.Object{"type": "Unigram"}}, `"Unigram" is not supported`},
		{extras, tiny.Object{"default_prompt_name": "q", "prompts": tiny.Object{"q": "query: "}}, "a default prompt"},
		{extras, tiny.Object{"truncate_dim": 8}, "truncate_dim is not supported"},
	} {
		folder := tiny.Write(t)
		set(t, folder, c.file, c.keys)
		wantRefusal(t, folder, c.want)
	}

	folder := tiny.Write(t)
	tiny.WriteWeights(t, folder, tiny.Weights(), safetensors.F64)
	wantRefusal(t, folder, "has the type F64")
	tiny.WriteJSON(t, folder, "modules.json", modulesOf("Transformer", "Pooling", "Dense", "Normalize"))
	wantRefusal(t, folder, "[Transformer, Pooling, Dense, Normalize] are not supported")
}

func TestMissingAndTruncatedFiles(t *testing.T) {
	for _, name := range append([]string{"model.safetensors"}, jsonFiles...) {
		folder := tiny.Write(t)
		data := readFile(t, folder, name)
		for _, size := range []int{0, 7, len(data) / 2, len(data) - 1} {
			tiny.WriteFile(t, folder, name, data[:size])
			wantRefusal(t, folder, name+" is ")
		}
		if name != "sentence_bert_config.json" {
			remove(t, folder, name)
			wantRefusal(t, folder, name+": file does not exist")
		}
	}
}

func TestAPointerOfGitLFSIsRecognised(t *testing.T) {
	folder := tiny.Write(t)
	tiny.WriteFile(t, folder, "model.safetensors", []byte("version https://git-lfs.github.com/spec/v1\n"))
	wantRefusal(t, folder, filepath.Join(folder, "model.safetensors")+" is only a pointer of Git LFS")
}

// A changed byte may leave a valid model, but then that must work.
func TestDamagedFilesNeverPanic(t *testing.T) {
	const replacements = `019-.e"x ,`
	random, folder, refused := rand.New(rand.NewPCG(5, 6)), tiny.Write(t), 0
	for _, name := range append([]string{"model.safetensors"}, jsonFiles...) {
		sound := readFile(t, folder, name)
		for range 30 {
			damaged := bytes.Clone(sound)
			damaged[random.IntN(min(len(sound), 4000))] = replacements[random.IntN(len(replacements))]
			tiny.WriteFile(t, folder, name, damaged)
			m, err := Load(t.Context(), engine(t), folder)
			if err != nil {
				refused++
				continue
			}
			if _, err := m.Embed(t.Context(), []string{"The cat [MASK] 日本語."}); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			m.Release()
		}
		tiny.WriteFile(t, folder, name, sound)
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
