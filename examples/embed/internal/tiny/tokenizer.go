package tiny

import "strings"

var specialTokens = []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}

// Vocabulary lists the tokens by their ids. It can spell any English word.
func Vocabulary() []string {
	tokens := append([]string{}, specialTokens...)
	for _, letter := range "abcdefghijklmnopqrstuvwxyz0123456789αοσςд" {
		tokens = append(tokens, string(letter), "##"+string(letter))
	}
	return append(tokens, strings.Fields(". , ! ? ' - [ ] 日 本 the cat dog sat on mat ##ing ##ed")...)
}

// tokenizer is the content of tokenizer.json. Its padding and truncation are there to be ignored.
func tokenizer() Object {
	ids := map[string]int{}
	for id, token := range Vocabulary() {
		ids[token] = id
	}
	var added []Object
	for id, token := range specialTokens {
		added = append(added, Object{
			"id": id, "content": token, "special": true,
			"single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
		})
	}
	return Object{
		"version":    "1.0",
		"truncation": Object{"max_length": 8, "strategy": "LongestFirst", "stride": 0},
		"padding": Object{
			"strategy": Object{"Fixed": 8}, "direction": "Right",
			"pad_id": 0, "pad_type_id": 0, "pad_token": "[PAD]",
		},
		"added_tokens": added,
		"normalizer": Object{
			"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
			"strip_accents": nil, "lowercase": true,
		},
		"pre_tokenizer": Object{"type": "BertPreTokenizer"},
		"post_processor": Object{
			"type": "BertProcessing", "cls": []any{"[CLS]", ids["[CLS]"]}, "sep": []any{"[SEP]", ids["[SEP]"]},
		},
		"model": Object{
			"type": "WordPiece", "vocab": ids, "unk_token": "[UNK]",
			"continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
		},
	}
}
