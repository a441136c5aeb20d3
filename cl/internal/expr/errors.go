package expr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ErrNeedsFloat64 is wrapped by [Parse] when an expression asks for a double by name, and the
// device has none.
var ErrNeedsFloat64 = errors.New("the device has no float64")

// maxQuoted is how many bytes of the user's text an error repeats.
const maxQuoted = 200

// A mistake is what is wrong at one place of an expression.
type mistake struct {
	offset int // in bytes
	err    error
}

func mistakeAt(at token, format string, args ...any) *mistake {
	return &mistake{at.offset, fmt.Errorf(format, args...)}
}

// in makes the error for the user, who wrote text.
func (m *mistake) in(text string) error {
	before := text[:m.offset]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	place := fmt.Sprintf("column %d", utf8.RuneCountInString(before[lineStart:])+1)
	if strings.Contains(text, "\n") {
		place = fmt.Sprintf("line %d, %s", strings.Count(before, "\n")+1, place)
	}
	return fmt.Errorf("the expression %s, %s: %w", quote(text), place, m.err)
}

// quote quotes text, and cuts it between two characters if it is long.
func quote(text string) string {
	if len(text) <= maxQuoted {
		return strconv.Quote(text)
	}
	return strconv.Quote(text[:characterStart(text, maxQuoted)]) + "..."
}

// characterStart is the offset of the character to which the byte at offset belongs.
func characterStart(text string, offset int) int {
	for offset > 0 && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}
