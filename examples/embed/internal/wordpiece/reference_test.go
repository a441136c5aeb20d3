//go:build reference

package wordpiece_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/clgo-dev/clgo/examples/embed/internal/awkward"
	"github.com/clgo-dev/clgo/examples/embed/internal/reference"
	"github.com/clgo-dev/clgo/examples/embed/internal/wordpiece"
)

func TestIDsEqualTheReference(t *testing.T) {
	const limit = 256
	texts := slices.Concat(awkward.Texts, everyCharacter(), randomTexts(20000))
	// The second keeps case and accents, and its vocabulary has most scripts.
	for _, model := range []string{"sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-multilingual-cased"} {
		t.Run(model, func(t *testing.T) {
			file := readFile(t, model)
			tokenizer, err := wordpiece.New(file, len(file.Model.Vocab), false)
			if err != nil {
				t.Fatal(err)
			}
			want := reference.IDs(t, model, texts, limit)
			wrong := 0
			for i, text := range texts {
				got := tokenizer.Encode(text, limit)
				if !slices.Equal(got, want[i]) {
					t.Errorf("%+q:\n got %v\nwant %v", text, got, want[i])
					wrong++
				}
				if wrong == 5 {
					t.FailNow()
				}
			}
		})
	}
}

// everyCharacter puts each character inside a word, where every class of characters has another effect.
// Of the planes that are empty or private it takes a sample.
func everyCharacter() (texts []string) {
	var words []string
	for r := range rune(unicode.MaxRune + 1) {
		inUse := r < 0x34000 || r>>12 == 0xE0
		if utf8.ValidRune(r) && (inUse || r%251 == 0 || r&0xFFFF > 0xFFFC) {
			words = append(words, "a"+string(r)+"b")
		}
	}
	for line := range slices.Chunk(words, 32) {
		texts = append(texts, strings.Join(line, " "))
	}
	return texts
}

// randomTexts mixes parts of the awkward texts, runs of neighbouring characters, and combining marks.
func randomTexts(count int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	pasted := []rune(strings.Join(awkward.Texts[:len(awkward.Texts)-1], ""))
	var marks []rune
	for r := range rune(0x20000) {
		if unicode.IsMark(r) {
			marks = append(marks, r)
		}
	}
	texts := make([]string, count)
	for i := range texts {
		var text []rune
		for range 1 + random.IntN(12) {
			start, near := random.IntN(len(pasted)-12), random.Int32N(1<<(7+random.IntN(11)))
			kind := random.IntN(4)
			for j := range 1 + random.IntN([]int{12, 12, 6, 3}[kind]) {
				choices := []rune{pasted[start+j], pasted[start+j], near + random.Int32N(16), marks[random.IntN(len(marks))]}
				text = append(text, choices[kind])
			}
		}
		texts[i] = string(text)
	}
	return texts
}
