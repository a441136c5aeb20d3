package edgelist

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	maxLineBytes  = 1 << 20
	byteOrderMark = "\uFEFF"
)

// A lineReader gives the lines of a text in UTF-8, or in UTF-16 with a byte order mark.
type lineReader struct {
	scanner *bufio.Scanner
	marks   string // the characters that start a comment
	number  int    // of the last line

	comments int
	// For each mark, the last comment with no space after the mark. It could be an edge, like "#go,#gpu".
	tightComments map[byte]comment
	matrixMarket  bool // the first line is that format's banner
}

type comment struct {
	line int
	text string
}

func newLineReader(r io.Reader, marks string) *lineReader {
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, maxLineBytes)
	scanner.Split(splitLines)
	return &lineReader{scanner: scanner, marks: marks, tightComments: make(map[byte]comment)}
}

// next returns the next line, or io.EOF. A comment becomes an empty line.
func (l *lineReader) next() (string, error) {
	l.number++
	if !l.scanner.Scan() {
		err := l.scanner.Err()
		switch {
		case err == nil:
			return "", io.EOF
		case errors.Is(err, bufio.ErrTooLong):
			return "", fmt.Errorf("line %d is longer than %d MiB; put each edge on a line of its own", l.number, maxLineBytes>>20)
		}
		return "", err
	}
	line := strings.TrimPrefix(l.scanner.Text(), byteOrderMark) // files that were joined have more than one
	if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
		return "", fmt.Errorf("line %d, %.40q, is not text in UTF-8; save the file as UTF-8, or unpack it if it is compressed", l.number, line)
	}
	text := strings.TrimSpace(line)
	if text == "" {
		return "", nil
	}
	if strings.IndexByte(l.marks, text[0]) >= 0 {
		l.countComment(text)
		return "", nil
	}
	return norm.NFC.String(strings.Trim(line, " ")), nil // "é" may be one character or two
}

func (l *lineReader) countComment(text string) {
	l.comments++
	if l.number == 1 {
		l.matrixMarket = strings.HasPrefix(text, "%%MatrixMarket")
	}
	if !startsComment(text, l.marks) {
		l.tightComments[text[0]] = comment{l.number, text}
	}
}

// startsComment reports whether text starts with a word that is only marks, and so is hardly a name.
func startsComment(text, marks string) bool {
	rest := strings.TrimLeft(text, marks)
	return rest != text && (rest == "" || rest[0] == ' ' || rest[0] == '\t')
}

// splitLines is bufio.ScanLines, except that a lone CR ends a line too.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	if end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}
