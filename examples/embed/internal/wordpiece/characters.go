package wordpiece

import (
	"unicode"
	"unicode/utf8"

	"github.com/gomlx/go-huggingface/tokenizers/hftokenizer"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// rules are the settings of BERT's normalizer.
type rules struct {
	dropInvisible, splitChinese, stripAccents, lowercase bool
}

func newRules(n *hftokenizer.Normalizer, lowercase bool) rules {
	stripAccents := n.Lowercase
	if n.StripAccents != nil {
		stripAccents = *n.StripAccents
	}
	return rules{n.CleanText, n.HandleChineseChars, stripAccents, n.Lowercase || lowercase}
}

// appendNormal appends what a character becomes: nothing, itself, or others. Any white space becomes
// a plain space.
func (u rules) appendNormal(normal []rune, r rune) []rune {
	switch {
	case u.dropInvisible && isInvisible(r):
		return normal
	case unicode.IsSpace(r):
		return append(normal, ' ')
	case u.splitChinese && isChinese(r):
		return append(u.appendUnaccented(append(normal, ' '), r), ' ')
	}
	return u.appendUnaccented(normal, r)
}

func (u rules) appendUnaccented(normal []rune, r rune) []rune {
	if !u.stripAccents || r < utf8.RuneSelf || !unicode.Is(unicode8, r) {
		return u.appendLower(normal, r)
	}
	for _, part := range norm.NFD.String(string(r)) {
		if !isAccent(part) {
			normal = u.appendLower(normal, part)
		}
	}
	return normal
}

func (u rules) appendLower(normal []rune, r rune) []rune {
	switch {
	case !u.lowercase:
		return append(normal, r)
	case r == 'İ': // the one letter whose lower case is two characters
		return append(normal, 'i', '\u0307')
	}
	return append(normal, unicode.ToLower(r))
}

// The reference takes the classes of characters from Unicode 8. To it a later one is a letter. The
// functions below also name the few whose class has changed since.
var unicode8 = rangetable.Assigned("8.0.0")

func isInvisible(r rune) bool {
	switch {
	case r == '\t' || r == '\n' || r == '\r':
		return false
	case r < utf8.RuneSelf:
		return unicode.IsControl(r)
	}
	return r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && unicode.Is(unicode8, r)
}

func isAccent(r rune) bool {
	switch r {
	case 0x1734, 0x1171E:
		return true
	case 0x1885, 0x1886, 0xA9BD, 0x111C9:
		return false
	}
	return unicode.Is(unicode.Mn, r)
}

func isPunctuation(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	case r == 0x166D || r == 0x111C9:
		return true
	}
	return unicode.IsPunct(r) && unicode.Is(unicode8, r)
}

func isChinese(r rune) bool { return unicode.Is(chinese, r) }

// chinese is the ideographs that BERT makes words of their own.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
