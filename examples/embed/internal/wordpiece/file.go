package wordpiece

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gomlx/go-huggingface/tokenizers/hftokenizer"
)

// checkKind refuses a tokenizer for which this package would not give the reference's ids.
func checkKind(file *hftokenizer.TokenizerJSON) error {
	// Old files do not name their model's type.
	if file.Model.Type == "" && file.Model.ContinuingSubwordPrefix != "" {
		file.Model.Type = "WordPiece"
	}
	switch {
	case file.Model.Type != "WordPiece":
		return fmt.Errorf("a tokenizer of type %q is not supported, only WordPiece", file.Model.Type)
	case file.Model.ContinuingSubwordPrefix == "":
		return errors.New("an empty continuing_subword_prefix is not supported")
	case file.Normalizer == nil || file.Normalizer.Type != "BertNormalizer":
		return errors.New("its normalizer is not supported, only BertNormalizer")
	case file.PreTokenizer == nil || file.PreTokenizer.Type != "BertPreTokenizer":
		return errors.New("its pre_tokenizer is not supported, only BertPreTokenizer")
	}
	for _, token := range file.AddedTokens {
		if token.Content == "" || token.Normalized || token.SingleWord {
			return fmt.Errorf("the added token %q is not supported: it is empty, normalized or single_word", token.Content)
		}
	}
	return nil
}

// frame returns the ids that go before and after every text.
func frame(p *hftokenizer.PostProcessor) (int, int, error) {
	switch {
	case p == nil:
	case p.Type == "BertProcessing":
		first, hasFirst := idInPair(p.Cls)
		last, hasLast := idInPair(p.Sep)
		if hasFirst && hasLast {
			return first, last, nil
		}
	case p.Type == "TemplateProcessing" && len(p.Single) == 3:
		before, text, after := p.Single[0].SpecialToken, p.Single[1].Sequence, p.Single[2].SpecialToken
		if before == nil || text == nil || after == nil {
			break
		}
		firsts, lasts := p.SpecialTokens[before.ID].IDs, p.SpecialTokens[after.ID].IDs
		if len(firsts) == 1 && len(lasts) == 1 {
			return firsts[0], lasts[0], nil
		}
	}
	return 0, 0, errors.New("its post_processor is not supported, only [CLS] text [SEP]")
}

// idInPair reads the id from JSON such as ["[CLS]", 101].
func idInPair(data []byte) (int, bool) {
	var pair [2]any
	err := json.Unmarshal(data, &pair)
	id, ok := pair[1].(float64)
	return int(id), ok && err == nil
}

// checkIDs makes sure that the model has an embedding for every id in the file, and for some more.
func checkIDs(file *hftokenizer.TokenizerJSON, vocabularySize int, ids ...int) error {
	for _, id := range file.Model.Vocab {
		ids = append(ids, id)
	}
	for _, token := range file.AddedTokens {
		ids = append(ids, token.ID)
	}
	for _, id := range ids {
		if id < 0 || id >= vocabularySize {
			return fmt.Errorf("it has the id %d, but the model has only %d embeddings", id, vocabularySize)
		}
	}
	return nil
}
