package wordpiece_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/examples/embed/internal/source"
	"github.com/clgo-dev/clgo/examples/embed/internal/tiny"
	"github.com/clgo-dev/clgo/examples/embed/internal/wordpiece"
	"github.com/gomlx/go-huggingface/tokenizers/hftokenizer"
)

type file = hftokenizer.TokenizerJSON

var vocabulary = tiny.Vocabulary()

func readFile(t testing.TB, model string) (f *file) {
	t.Helper()
	files, err := source.Open(t.Context(), model, nil)
	if err == nil {
		err = files.ReadJSON(t.Context(), "tokenizer.json", &f)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func newTokenizer(t testing.TB, f *file) *wordpiece.Tokenizer {
	t.Helper()
	tokenizer, err := wordpiece.New(f, len(vocabulary), false)
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

// wantTokens compares with tokens that have spaces between them, and lack [CLS] and [SEP].
func wantTokens(t *testing.T, tokenizer *wordpiece.Tokenizer, text string, limit int, want string) {
	t.Helper()
	var got []string
	for _, id := range tokenizer.Encode(text, limit) {
		got = append(got, vocabulary[id])
	}
	if !slices.Equal(got, strings.Fields("[CLS] "+want+" [SEP]")) {
		t.Errorf("%+q: got %v, want %s", text, got, want)
	}
}

func TestTextAsPeoplePasteIt(t *testing.T) {
	tokenizer := newTokenizer(t, readFile(t, tiny.Write(t)))
	for text, want := range map[string]string{
		"The cats, matted!":                     "the cat ##s , mat ##t ##ed !",
		" \tcat\r\ndog\u00A0on\u2028mat ":       "cat dog on mat",
		" ":                                     "",
		"\uFEFFc\x00a\u200Bt d\u00ADo\uFFFDg\v": "cat dog",
		"CÀT ca\u0300t İ":                       "cat cat i",
		"ΟΣ ος":                                 "ο ##σ ο ##ς",
		"a日本語b":                                 "a 日 本 [UNK] b",
		"cat😀 dog $":                            "[UNK] dog [UNK]",
		"cat[SEP]dog [MASK] [sep]":              "cat [SEP] dog [MASK] [ s ##e ##p ]",
		strings.Repeat("д", 100):                "д" + strings.Repeat(" ##д", 99),
		strings.Repeat("a", 101) + " cat":       "[UNK] cat",
	} {
		wantTokens(t, tokenizer, text, 200, want)
	}
}

func TestALongTextIsCut(t *testing.T) {
	tokenizer := newTokenizer(t, readFile(t, tiny.Write(t)))
	wantTokens(t, tokenizer, "the cat sat", 5, "the cat sat")
	wantTokens(t, tokenizer, "the cat sat on", 5, "the cat sat")
	wantTokens(t, tokenizer, "the abcdef", 5, "the a ##b")
	wantTokens(t, tokenizer, "the abcdef😀", 5, "the [UNK]") // the end of the last word still counts
}

func TestAHugeTextCostsWhatItsStartDoes(t *testing.T) {
	tokenizer := newTokenizer(t, readFile(t, tiny.Write(t)))
	for _, part := range []string{"cat ", "日", "a,", "[SEP]"} {
		allocations := func(repeats int) float64 {
			text := strings.Repeat(part, repeats)
			return testing.AllocsPerRun(3, func() { tokenizer.Encode(text, 16) })
		}
		if short, huge := allocations(16), allocations(1e6); huge > 2*short {
			t.Errorf("%q: %v allocations for a short text, and %v for a huge one", part, short, huge)
		}
	}
}

func TestTheNormalizersSettings(t *testing.T) {
	for want, change := range map[string]func(*hftokenizer.Normalizer){
		"[UNK] [UNK] 日 本 dog": func(n *hftokenizer.Normalizer) { n.Lowercase = false },
		"[UNK] cat 日 本 dog":   func(n *hftokenizer.Normalizer) { n.Lowercase, n.StripAccents = false, new(true) },
		"cat [UNK] 日 本 dog":   func(n *hftokenizer.Normalizer) { n.StripAccents = new(false) },
		"cat cat [UNK] dog":   func(n *hftokenizer.Normalizer) { n.HandleChineseChars = false },
		"cat cat 日 本 [UNK]":   func(n *hftokenizer.Normalizer) { n.CleanText = false },
	} {
		f := readFile(t, tiny.Write(t))
		change(f.Normalizer)
		wantTokens(t, newTokenizer(t, f), "Cat càt 日本 d\u200Bog", 16, want)
	}
}

func TestOtherTokenizersAreRefused(t *testing.T) {
	for _, c := range []struct {
		want   string
		change func(*file)
	}{
		{`"Unigram" is not supported`, func(f *file) { f.Model.Type = "Unigram" }},
		{"continuing_subword_prefix", func(f *file) { f.Model.ContinuingSubwordPrefix = "" }},
		{"normalizer", func(f *file) { f.Normalizer.Type = "Precompiled" }},
		{"normalizer", func(f *file) { f.Normalizer = nil }},
		{"pre_tokenizer", func(f *file) { f.PreTokenizer.Type = "Whitespace" }},
		{"post_processor", func(f *file) { f.PostProcessor = nil }},
		{"post_processor", func(f *file) { f.PostProcessor.Cls = []byte(`["[CLS]"]`) }},
		{"post_processor", func(f *file) { f.PostProcessor.Type = "TemplateProcessing" }},
		{`added token "[UNK]"`, func(f *file) { f.AddedTokens[1].Normalized = true }},
		{`added token ""`, func(f *file) { f.AddedTokens[1].Content = "" }},
		{"lacks the unknown token", func(f *file) { delete(f.Model.Vocab, "[UNK]") }},
		{"the id 999", func(f *file) { f.Model.Vocab["far"] = 999 }},
		{"the id -1", func(f *file) { f.AddedTokens[0].ID = -1 }},
	} {
		f := readFile(t, tiny.Write(t))
		c.change(f)
		if _, err := wordpiece.New(f, len(vocabulary), false); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}
