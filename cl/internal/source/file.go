package source

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// A file is source without comments, as logical lines.
type file struct {
	name    string
	text    string
	lines   []line
	ordinal int // how many files were read before it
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
	notDefined = regexp.MustCompile(`^!\s*defined\s*(?:\(\s*(\w+)\s*\)|\s(\w+))$`)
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
	f := &file{name: name, text: text}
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
		l.directive, l.operand = splitDirective(spliced)
		f.lines = append(f.lines, l)
	}
	return f, nil
}

// splitDirective returns the word after a trimmed line's #, and what follows it. Other lines have neither.
func splitDirective(text string) (directive, operand string) {
	const blanks = " \t\n\f\r"
	rest, found := strings.CutPrefix(text, "#")
	if !found {
		rest, found = strings.CutPrefix(text, "%:") // C's other spelling
	}
	rest = strings.TrimLeft(rest, blanks)
	directive = firstWord(rest)
	if !found || directive == "" {
		return "", ""
	}
	return directive, strings.TrimLeft(rest[len(directive):], blanks)
}

// firstWord is the ASCII letters, digits and underscores that text starts with.
func firstWord(text string) string {
	for i, c := range text {
		if !(c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9') {
			return text[:i]
		}
	}
	return text
}

func (l line) opens() bool    { return strings.HasPrefix(l.directive, "if") }
func (l line) branches() bool { return strings.HasPrefix(l.directive, "el") }
func (l line) closes() bool   { return l.directive == "endif" }
func (l line) macro() string  { return firstWord(l.operand) }

func (l line) once() bool { return l.directive == "pragma" && l.operand == "once" }

func (l line) includes() bool {
	return l.directive == "include" || l.directive == "include_next" || l.directive == "import"
}

// searchesOn reports whether the line has #include_next or __has_include_next.
func (l line) searchesOn() bool { return l.directive != "" && strings.Contains(l.text, "include_next") }

// A body is a file's lines as they are pasted.
type body struct {
	lines []line
	guard string // the macro of an #ifndef that encloses them all
}

// body turns #pragma once into a guard. It reports false if the pragma may not apply.
func (f *file) body() (b body, ok bool) {
	b.lines = slices.DeleteFunc(slices.Clone(f.lines), line.once)
	b.guard = findGuard(b.lines)
	if len(b.lines) == len(f.lines) || len(b.lines) == 0 {
		return b, true
	}
	depth := 0
	for _, l := range f.lines[:slices.IndexFunc(f.lines, line.once)] {
		depth += l.nesting()
	}
	ok = depth == 0 || b.guard != ""
	b.guard = fmt.Sprintf("CLGO_ONCE_%d", f.ordinal)
	b.lines = slices.Concat([]line{
		{"#ifndef " + b.guard, 1, "ifndef", b.guard},
		{"#define " + b.guard, 1, "define", b.guard},
	}, b.lines, []line{{"#endif", b.lines[len(b.lines)-1].number, "endif", ""}})
	return b, ok
}

// nesting is how the line changes the number of open conditions.
func (l line) nesting() int {
	switch {
	case l.opens():
		return 1
	case l.closes():
		return -1
	}
	return 0
}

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
		depth += l.nesting()
		if depth == 0 && i == len(lines)-1 {
			return guard
		}
		if depth == 0 || depth == 1 && l.branches() {
			break
		}
	}
	return ""
}
