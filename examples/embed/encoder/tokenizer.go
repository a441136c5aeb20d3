package encoder

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/clgo-dev/clgo/examples/embed/internal/source"
	"github.com/clgo-dev/clgo/examples/embed/internal/wordpiece"
	"github.com/gomlx/go-huggingface/tokenizers/hftokenizer"
)

// sentenceConfig is the content of sentence_bert_config.json.
type sentenceConfig struct {
	MaxTokens *int `json:"max_seq_length"`
	Lowercase bool `json:"do_lower_case"`
}

// tokenizerConfig is the content of tokenizer_config.json.
type tokenizerConfig struct {
	Class          string   `json:"tokenizer_class"`
	MaxTokens      *float64 `json:"model_max_length"` // 1e30 stands for no limit
	TruncationSide string   `json:"truncation_side"`
	Lowercase      *bool    `json:"do_lower_case"`
	StripAccents   *bool    `json:"strip_accents"`
	SplitChinese   *bool    `json:"tokenize_chinese_chars"`
}

// readTokenizer returns the model's tokenizer, and the most tokens that a text may have.
func readTokenizer(ctx context.Context, files *source.Source, folder string, c config) (*wordpiece.Tokenizer, int, error) {
	var sentence sentenceConfig
	if err := files.ReadOptionalJSON(ctx, path.Join(folder, "sentence_bert_config.json"), &sentence); err != nil {
		return nil, 0, err
	}
	var settings tokenizerConfig
	if err := files.ReadOptionalJSON(ctx, path.Join(folder, "tokenizer_config.json"), &settings); err != nil {
		return nil, 0, err
	}
	if settings.TruncationSide == "left" {
		return nil, 0, errors.New("tokenizer_config.json: cutting texts on the left is not supported")
	}
	maxTokens := c.Positions
	switch {
	case sentence.MaxTokens != nil:
		maxTokens = min(*sentence.MaxTokens, c.Positions)
	case settings.MaxTokens != nil:
		maxTokens = int(min(*settings.MaxTokens, float64(c.Positions)))
	}
	if maxTokens < 3 {
		return nil, 0, fmt.Errorf("the model's limit of %d tokens leaves no room for text", maxTokens)
	}

	var file hftokenizer.TokenizerJSON
	if err := files.ReadJSON(ctx, path.Join(folder, "tokenizer.json"), &file); err != nil {
		return nil, 0, err
	}
	settings.overrule(file.Normalizer)
	tokenizer, err := wordpiece.New(&file, c.Vocabulary, sentence.Lowercase)
	if err != nil {
		return nil, 0, fmt.Errorf("tokenizer.json: %w", err)
	}
	return tokenizer, maxTokens, nil
}

// overrule changes the normalizer of tokenizer.json, as Python's class BertTokenizer does.
func (c tokenizerConfig) overrule(n *hftokenizer.Normalizer) {
	isBert := c.Class == "" || strings.HasPrefix(c.Class, "BertTokenizer")
	if n == nil || !isBert {
		return
	}
	if c.Lowercase != nil {
		n.Lowercase = *c.Lowercase
	}
	if c.StripAccents != nil {
		n.StripAccents = c.StripAccents
	}
	if c.SplitChinese != nil {
		n.HandleChineseChars = *c.SplitChinese
	}
}
