package edgelist

import (
	"fmt"
	"regexp"
	"slices"
)

// checkFirstRow stops where the whole graph casts doubt on what the first row was taken for. The
// titles of a header should not be nodes, and the nodes of an edge are seldom in no other edge.
func (r *reader) checkFirstRow(sample []row) error {
	const fix = "pass -header yes if it is a header, or -header no if it is an edge"
	g := &r.graph
	source, target := r.first.cell(r.source), r.first.cell(r.target)
	switch {
	case len(g.Sources) == 0:
		return fmt.Errorf("%v is a header with no edges under it; pass -header no if it is an edge", r.first)
	case r.options.Header != "" || r.options.namesColumns():
		return nil
	case r.header && (g.has(source) || g.has(target) || r.isNumberedLike(r.first, sample)):
		return fmt.Errorf("%v looks like a header, but other lines have nodes with such names; %s", r.first, fix)
	case !r.header && r.isAlone(r.first) && !r.isNumberedLike(r.first, sample):
		return fmt.Errorf("%v could be a header, since no other line has %.40q or %.40q; %s", r.first, source, target, fix)
	}
	return nil
}

// checkLateHeader stops at a header that was taken for an edge, because another row stands above it.
func (r *reader) checkLateHeader(sample []row) error {
	if r.options.Header == "no" {
		return nil
	}
	for _, edge := range sample[:min(len(sample), maxCaptions)] {
		if hasUsualWords(edge) && r.isAlone(edge) && !r.isNumberedLike(edge, sample) {
			return fmt.Errorf("%v looks like a header; put # before the lines above it, or pass -header no if it is an edge", edge)
		}
	}
	return nil
}

// isAlone reports whether a row's nodes are in just one edge, though the graph has more.
func (r *reader) isAlone(edge row) bool {
	g := &r.graph
	source, target := edge.cell(r.source), edge.cell(r.target)
	if len(g.Sources) == 1 || !g.has(source) || !g.has(target) {
		return false
	}
	nodes := []int32{g.numbers[source], g.numbers[target]}
	edges := 0
	for i := range g.Sources {
		if slices.Contains(nodes, g.Sources[i]) || slices.Contains(nodes, g.Targets[i]) {
			edges++
		}
	}
	return edges == 1
}

// numbering matches what tells "node1" from "node2", and "Team A" from "Team B".
var numbering = regexp.MustCompile(`\d+|[ _-]\pL$`)

// isNumberedLike reports whether a row's source or target differs only in its numbering from that of
// another row.
func (l layout) isNumberedLike(r row, others []row) bool {
	shape := func(name string) string { return numbering.ReplaceAllString(name, "0") }
	for _, column := range []int{l.source, l.target} {
		name := r.cell(column)
		if !numbering.MatchString(name) {
			continue
		}
		for _, other := range others {
			if !slices.Equal(other.cells, r.cells) && shape(other.cell(column)) == shape(name) {
				return true
			}
		}
	}
	return false
}

// checkComments stops if a name starts like a comment, and a comment could have started with a name.
func (r *reader) checkComments() error {
	if r.options.Comments != "" {
		return nil
	}
	for _, name := range r.graph.Names {
		if c, found := r.table.lines.tightComments[name[0]]; found {
			return fmt.Errorf("line %d starts with %c like a comment, but so does the node %.40q; "+
				"pass -comments none if such lines are edges, or -comments '#%%' if they are comments", c.line, name[0], name)
		}
	}
	return nil
}
