package source

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A printer writes a unit's text, and notes where each line came from.
//
// It leaves blank lines out, unless the source can see positions. Then it is exact: it keeps every
// line's number and file, with blank lines and #line. The cache's keys depend on the text, so that
// of ordinary source must stay as it is.
type printer struct {
	out           strings.Builder
	lines         LineMap
	exact         bool
	seesPositions bool
	latest        *cursor // of the last line, unless the compiler may have skipped its #line
}

// A cursor is how far one pass over a file has got.
type cursor struct {
	file     *file
	next     int    // the number of the line after the last that was printed
	included bool   // whether another file's lines have come between
	name     string // what the file's own #line has made of its name
	shift    int    // and added to its numbers
}

var (
	positionWords = regexp.MustCompile(`__LINE__|__FILE(_NAME)?__`)
	lineOperand   = regexp.MustCompile(`^(\d{1,9})(?:\s+"([^"]*)")?$`)
)

func (p *printer) emit(name string, number int, text string) {
	p.lines.add(name, number, strings.Count(text, "\n")+1)
	p.out.WriteString(text)
	p.out.WriteByte('\n')
}

func (p *printer) enter(f *file) *cursor {
	p.seesPositions = p.seesPositions || positionWords.MatchString(f.text)
	return &cursor{file: f, name: f.name}
}

func (p *printer) print(at *cursor, l line) {
	switch {
	case !p.exact:
	case p.latest != at || l.number < at.next:
		p.emit("<clgo>", 1, fmt.Sprintf("#line %d %q", max(l.number+at.shift, 1), at.name))
	case l.number > at.next:
		p.emit(at.name, at.next+at.shift, strings.Repeat("\n", l.number-at.next-1))
	}
	p.emit(at.name, l.number+at.shift, l.text)
	at.next = l.number + strings.Count(l.text, "\n") + 1

	p.latest = at
	if at.included && (l.branches() || l.closes()) && at.shift == 0 {
		p.latest = nil
	}
	if l.directive == "line" {
		p.seesPositions = true
		at.renumber(l.operand)
	}
}

// renumber follows a #line, for the log of a compiler that does not.
func (at *cursor) renumber(operand string) {
	m := lineOperand.FindStringSubmatch(operand)
	if m == nil {
		return
	}
	number, _ := strconv.Atoi(m[1])
	at.shift = number - at.next
	if m[2] != "" {
		at.name = m[2]
	}
}
