package main

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/clgo-dev/clgo/internal/check"
)

func readLines(r io.Reader) (lines []string, err error) {
	_, err = forEachLine(r, func(line string) error {
		lines = append(lines, line)
		return nil
	})
	return lines, err
}

func TestEveryWayToSaveAFileGivesTheSameLines(t *testing.T) {
	for _, file := range []string{
		"né\nb c\n",
		"né\nb c",
		"né\r\nb c\r\n",
		"né\rb c\r",
		"né\nb c\r\n\r\n \t\n\n",
		"\xef\xbb\xbfné\nb c\n",
		"\xff\xfen\x00\xe9\x00\r\x00\n\x00b\x00 \x00c\x00",
		"\xfe\xff\x00n\x00\xe9\x00\n\x00b\x00 \x00c\x00\n",
	} {
		check.Equal(t, check.Must(readLines(strings.NewReader(file))), []string{"né", "b c"})
		check.Equal(t, check.Must(readLines(iotest.OneByteReader(strings.NewReader(file)))), []string{"né", "b c"})
	}
}

func TestALongLineStaysOneLine(t *testing.T) {
	long := strings.Repeat("word ", 100000)
	check.Equal(t, check.Must(readLines(strings.NewReader(long+"\nb"))), []string{long, "b"})
}

func TestABadFileIsRefusedWithTheCauseAndTheLine(t *testing.T) {
	for _, c := range [][2]string{
		{"", "there is no text"},
		{"\xef\xbb\xbf\r\n", "there is no text"},
		{"\na", "line 1 is blank"},
		{"a\r\n \r\n\r\nb", "line 2 is blank"},
		{"a\ncaf\xe9\n", "line 2 is not valid UTF-8"},
		{"\xef\xbb\xbfa\ncaf\xe9\n", "line 2 is not valid UTF-8"},
		{"a\x00\n\x00b\x00", "line 1 has a NUL byte"},
		{"a\n" + strings.Repeat("b", maxLineBytes+1), "line 2 is longer than 16 MiB"},
	} {
		check.Fails(t, check.Err(readLines(strings.NewReader(c[0]))), nil, c[1])
	}
}
