package source

import (
	"fmt"
	"io"
	"regexp"
	"strings"
)

// A file is source without comments, as logical lines.
type file struct {
	name  string
	lines []line
	guard string // the macro of an #ifndef that encloses the whole file
	once  bool   // has #pragma once
}

// A line runs on over backslash-newlines.
type line struct {
	text      string
	number    int
	directive string // the word after #, if there is one
	operand   string // what follows that
}

// blankComments replaces comments with spaces, so that lines and columns stay where they were, and
// reports whether the last comment was closed. A comment joins the lines that it spans.
func blankComments(text string) (_ string, closed bool) {
	out := []byte(text)
	var joined strings.Builder
	start := 0 // of what joined does not have yet
	for i := 0; i < len(text); {
		end := i + 1
		switch rest := text[i:]; {
		case rest[0] == '"' || rest[0] == '\'':
			end = i + literalLength(rest)
		case strings.HasPrefix(rest, "//"):
			for end < len(text) && (text[end] != '\n' || text[end-1] == '\\') {
				end++
			}
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				return text[:i], false
			}
			end = i + length + 4
		}
		for j := i; text[i] == '/' && end > i+1 && j < end; j++ {
			if text[j] != '\n' {
				out[j] = ' '
				continue
			}
			joined.Write(out[start:j])
			joined.WriteByte('\\')
			start = j
		}
		i = end
	}
	joined.Write(out[start:])
	return joined.String(), true
}

// literalLength measures the quoted literal that text starts with. One that is not closed, like an
// apostrophe in a dead branch, ends with its line.
func literalLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		case '\n':
			return i
		}
	}
	return len(text)
}

var (
	directivePattern = regexp.MustCompile(`^\s*#\s*(\w+)\s*(.*?)\s*$`)
	notDefined       = regexp.MustCompile(`^!\s*defined\s*(?:\(\s*(\w+)\s*\)|\s(\w+))$`)
	macroName        = regexp.MustCompile(`^\w*`)
	// Compilers let a backslash join two lines even if blanks follow it.
	paddedSplice = regexp.MustCompile(`\\[ \t]+\n`)
)

func parse(name string, r io.Reader) (*file, error) {
	text, err := read(name, r)
	if err != nil {
		return nil, err
	}
	text, closed := blankComments(paddedSplice.ReplaceAllLiteralString(text, "\\\n"))
	if !closed {
		return nil, fmt.Errorf("%s:%d: the comment is never closed", name, strings.Count(text, "\n")+1)
	}
	f := &file{name: name}
	for number := 1; text != ""; {
		end := 0
		for end < len(text) && (text[end] != '\n' || end > 0 && text[end-1] == '\\') {
			end++
		}
		// A backslash at the very end must not join the including file's next line.
		l := line{text: strings.TrimRight(text[:end], "\\\n \t"), number: number}
		number += strings.Count(text[:end], "\n") + 1
		text = text[min(end+1, len(text)):]
		spliced := strings.TrimSpace(strings.ReplaceAll(l.text, "\\\n", ""))
		if spliced == "" {
			continue
		}
		if spliced[0] == '#' {
			if m := directivePattern.FindStringSubmatch(spliced); m != nil {
				l.directive, l.operand = m[1], m[2]
			}
		}
		if l.directive == "pragma" && l.operand == "once" {
			f.once = true
		} else {
			f.lines = append(f.lines, l)
		}
	}
	f.guard = findGuard(f.lines)
	return f, nil
}

func (l line) opens() bool    { return strings.HasPrefix(l.directive, "if") }
func (l line) branches() bool { return strings.HasPrefix(l.directive, "el") }
func (l line) closes() bool   { return l.directive == "endif" }
func (l line) macro() string  { return macroName.FindString(l.operand) }

func findGuard(lines []line) string {
	if len(lines) < 3 || lines[1].directive != "define" {
		return ""
	}
	guard := lines[1].macro()
	m := notDefined.FindStringSubmatch(lines[0].operand)
	if !(lines[0].directive == "ifndef" && lines[0].operand == guard || lines[0].directive == "if" && m != nil && m[1]+m[2] == guard) {
		return ""
	}
	depth := 0
	for i, l := range lines {
		switch {
		case l.opens():
			depth++
		case l.closes():
			depth--
		}
		if depth == 0 && i == len(lines)-1 {
			return guard
		}
		if depth == 0 || depth == 1 && l.branches() {
			break
		}
	}
	return ""
}
