package edgelist

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// notes says how the file was read, and what in it may not be meant as it was read.
func (r *reader) notes() []string {
	var notes []string
	say := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }

	g := &r.graph
	kind := "an edge, not a header"
	if r.header {
		kind = "a header"
	}
	say("the separator is %s, and line %d is %s", separatorName(r.table.csv.Comma), r.first.line, kind)
	say("edges run from %s to %s, the first from %.40q to %.40q",
		r.describe(r.source), r.describe(r.target), g.Names[g.Sources[0]], g.Names[g.Targets[0]])
	if r.weight != none {
		say("weights are in %s", r.describe(r.weight))
	}
	var ignored []string
	for _, column := range r.first.filled() {
		if column != r.source && column != r.target && column != r.weight {
			ignored = append(ignored, r.describe(column))
		}
	}
	if len(ignored) > 0 {
		say("ignored: %s; -weight takes weights from a column", strings.Join(ignored, ", "))
	}
	if r.table.lines.comments > 0 {
		say("comments skipped: %d", r.table.lines.comments)
	}
	if r.captions > 0 {
		say("lines skipped above the header: %d", r.captions)
	}
	if r.repeats > 0 {
		say("repeats of the header skipped: %d", r.repeats)
	}
	for _, mark := range []byte(r.table.lines.marks) {
		c := r.table.lines.tightComments[mark]
		if c.line > r.first.line && strings.ContainsRune(c.text, r.table.csv.Comma) {
			say("warning: line %d, %.40q, was skipped as a comment; -comments none reads such lines as edges", c.line, c.text)
		}
	}
	if name, twin := lookalikes(g); name != "" {
		say("warning: %+.40q and %+.40q are different nodes, since names must match exactly", name, twin)
	}
	if name := oddName(g); name != "" {
		say("warning: %.40q is a node, though nearly all others are numbers", name)
	}
	return notes
}

func (l layout) describe(column int) string {
	if l.header {
		return fmt.Sprintf("column %d (%.40q)", column+1, l.first.cell(column))
	}
	return fmt.Sprintf("column %d", column+1)
}

// lookalikes returns two names with the same plain spelling, or else empty strings.
func lookalikes(g *Graph) (name, twin string) {
	spelt := make(map[string]string) // the names that are not plain, by their plain spelling
	for _, name := range g.Names {
		plain := plainSpelling(name)
		switch {
		case plain == name:
			continue
		case g.has(plain):
			return name, plain
		case spelt[plain] != "":
			return spelt[plain], name
		}
		spelt[plain] = name
	}
	return "", ""
}

// plainSpelling makes "ann lee" of "Ann  Lee.", and "7" of "07", "7.0" and "7e0".
func plainSpelling(name string) string {
	name = norm.NFKC.String(name)
	if value, err := strconv.ParseFloat(name, 64); err == nil && math.Abs(value) < 1<<53 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	words := strings.Fields(strings.ToLower(name))
	return strings.TrimSuffix(strings.Join(words, " "), ".")
}

// oddName returns a word among nodes that are numbers but for one or two, such as "NA" or "Total".
func oddName(g *Graph) string {
	var words []string
	for _, name := range g.Names {
		if _, err := strconv.Atoi(name); err != nil && !number.MatchString(name) {
			words = append(words, name)
		}
		if len(words) > 2 {
			return ""
		}
	}
	if len(words) == 0 || len(g.Names) < 3*len(words) {
		return ""
	}
	return words[0]
}
