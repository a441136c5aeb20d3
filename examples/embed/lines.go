package main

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
)

// maxLineBytes bounds the memory that a file can take. A model reads only the start of such a line.
const maxLineBytes = 16 << 20

// forEachLine calls use with every line of a file in UTF-8, or in UTF-16 with a byte order mark, and
// returns their number. Blank lines at the end do not count. Any other blank line is an error: it has
// no meaning to give a vector, and to skip it would put the later lines in the wrong rows.
func forEachLine(r io.Reader, use func(line string) error) (lines int, err error) {
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, maxLineBytes)
	scanner.Split(new(lineSplitter).split)
	number := 0
	for scanner.Scan() {
		number++
		line := scanner.Text()
		switch {
		case strings.TrimSpace(line) == "":
			continue
		case number > lines+1:
			return 0, fmt.Errorf("line %d is blank; remove it, since each line gets a row", lines+1)
		case !utf8.ValidString(line):
			return 0, fmt.Errorf("line %d is not valid UTF-8; save the file as UTF-8", number)
		case strings.ContainsRune(line, 0):
			return 0, fmt.Errorf("line %d has a NUL byte, so this is not text in UTF-8; save the file as UTF-8", number)
		}
		if err := use(line); err != nil {
			return 0, err
		}
		lines++
	}
	switch err := scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return 0, fmt.Errorf("line %d is longer than %d MiB; put each text on a line of its own", number+1, maxLineBytes>>20)
	case err != nil:
		return 0, err
	case lines == 0:
		return 0, errors.New("there is no text in it")
	}
	return lines, nil
}

// A lineSplitter is bufio.ScanLines, except that a lone CR ends a line too, and that it does not search
// a long line from its start each time that more of it arrives.
type lineSplitter struct {
	searched int // bytes of this line in which there is no end
}

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := len(data)
	if i := bytes.IndexAny(data[s.searched:], "\r\n"); i >= 0 {
		end = s.searched + i
	}
	rest := data[end:]
	needsMore := len(rest) == 0 || string(rest) == "\r" // an LF may follow the CR
	if len(data) == 0 || needsMore && !atEOF {
		s.searched = end
		return 0, nil, nil
	}
	s.searched = 0
	if bytes.HasPrefix(rest, []byte("\r\n")) {
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}
