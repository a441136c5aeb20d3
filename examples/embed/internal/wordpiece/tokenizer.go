// Package wordpiece turns text into the token ids that Hugging Face's BERT tokenizer gives.
//
// Package hftokenizer reads tokenizer.json, and cuts each word into pieces. The words are found here,
// because it keeps invisible characters that the reference drops, and takes quadratic time.
package wordpiece

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gomlx/go-huggingface/tokenizers/hftokenizer"
)

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	rules       rules
	literals    []hftokenizer.AddedToken // such as "[SEP]", the longest first
	pieces      *hftokenizer.Tokenizer
	alphabet    map[rune]bool // the characters that occur in pieces
	longestWord int           // in characters; a longer word is unknown

	first, last, unknown int32 // the ids of [CLS], [SEP] and [UNK]
}

// New makes a tokenizer of the content of tokenizer.json. It refuses any that is not BERT's, or that
// has ids beyond vocabularySize. With lowercase, text is put in lower case whatever the file says.
func New(file *hftokenizer.TokenizerJSON, vocabularySize int, lowercase bool) (*Tokenizer, error) {
	if err := checkKind(file); err != nil {
		return nil, err
	}
	unknown, ok := file.Model.Vocab[file.Model.UnkToken]
	if !ok {
		return nil, fmt.Errorf("the vocabulary lacks the unknown token %q", file.Model.UnkToken)
	}
	first, last, err := frame(file.PostProcessor)
	if err != nil {
		return nil, err
	}
	if err := checkIDs(file, vocabularySize, first, last); err != nil {
		return nil, err
	}

	// The library counts a word's bytes where the reference counts characters.
	model := file.Model
	longestWord := cmp.Or(model.MaxInputCharsPerWord, 100)
	model.MaxInputCharsPerWord = longestWord * utf8.UTFMax
	pieces, err := hftokenizer.NewFromStruct(nil, &hftokenizer.TokenizerJSON{Model: model})
	if err != nil {
		return nil, err
	}
	longestFirst := func(a, b hftokenizer.AddedToken) int { return len(b.Content) - len(a.Content) }
	return &Tokenizer{
		rules:       newRules(file.Normalizer, lowercase),
		literals:    slices.SortedFunc(slices.Values(file.AddedTokens), longestFirst),
		pieces:      pieces,
		alphabet:    alphabetOf(model.Vocab),
		longestWord: longestWord,
		first:       int32(first),
		last:        int32(last),
		unknown:     int32(unknown),
	}, nil
}

func alphabetOf(vocabulary map[string]int) map[rune]bool {
	alphabet := map[rune]bool{}
	for piece := range vocabulary {
		for _, r := range piece {
			alphabet[r] = true
		}
	}
	return alphabet
}

// Encode returns [CLS], the tokens of a text in UTF-8, and [SEP]. If those are more than limit, which
// is at least 2, it leaves out the end of the text, and does not read it.
func (t *Tokenizer) Encode(text string, limit int) []int32 {
	e := encoding{Tokenizer: t, ids: []int32{t.first}}
	var normal []rune
	for text != "" && len(e.ids) < limit-1 {
		if literal := t.literalAt(text); literal != nil {
			e.endWord()
			e.ids = append(e.ids, int32(literal.ID))
			text = text[len(literal.Content):]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		text = text[size:]
		normal = t.rules.appendNormal(normal[:0], r)
		for _, r := range normal {
			e.add(r)
		}
	}
	e.endWord()
	kept := min(len(e.ids), limit-1)
	return append(e.ids[:kept], t.last)
}

// literalAt returns the longest added token that text starts with, or nil.
func (t *Tokenizer) literalAt(text string) *hftokenizer.AddedToken {
	for i := range t.literals {
		content := t.literals[i].Content
		if content[0] == text[0] && strings.HasPrefix(text, content) {
			return &t.literals[i]
		}
	}
	return nil
}

// An encoding is the ids of a text so far, and the start of its next word.
type encoding struct {
	*Tokenizer
	ids  []int32
	word []rune
}

// add takes the next character of the normalised text.
func (e *encoding) add(r rune) {
	switch {
	case r == ' ':
		e.endWord()
	case isPunctuation(r):
		e.endWord()
		e.word = append(e.word, r)
		e.endWord()
	case len(e.word) <= e.longestWord:
		e.word = append(e.word, r)
	}
}

func (e *encoding) endWord() {
	// The library would try thousands of pieces of a long word before it gave up on a foreign character.
	isForeign := func(r rune) bool { return !e.alphabet[r] }
	switch {
	case len(e.word) > e.longestWord || slices.ContainsFunc(e.word, isForeign):
		e.ids = append(e.ids, e.unknown)
	case len(e.word) > 0:
		for _, id := range e.pieces.Encode(string(e.word)) {
			e.ids = append(e.ids, int32(id))
		}
	}
	e.word = e.word[:0]
}
