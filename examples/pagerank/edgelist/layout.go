package edgelist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// none stands in place of a column.
const none = -1

// A layout says how the rows of a file hold its edges.
type layout struct {
	first                  row
	header                 bool // the first row is one
	source, target, weight int  // columns, from 0
}

// findLayout decides by the options, and else by the first rows.
func findLayout(rows []row, o Options) (layout, error) {
	l := layout{first: rows[0], header: o.Header == "yes"}
	if o.Header == "" {
		l.header = o.namesColumns() || hasUsualWords(rows[0]) || isTextAboveNumbers(rows)
	}
	var err error
	l.weight, err = l.findWeight(o.Weight)
	if err != nil {
		return l, err
	}
	if o.Columns == "" {
		l.source, l.target, err = l.findEnds(rows[1:])
	} else {
		l.source, l.target, err = l.chosenEnds(o.Columns)
	}
	if err == nil && (l.source == l.target || l.weight == l.source || l.weight == l.target) {
		err = fmt.Errorf("%v needs different columns for the source, the target and the weight; check -columns and -weight", l.first)
	}
	return l, err
}

func (l layout) findWeight(choice string) (int, error) {
	if choice != "" && choice != "none" {
		return l.column("-weight", choice)
	}
	if columns := matching(l.first, weightTitle); choice == "" && l.header && len(columns) > 0 {
		return columns[0], nil
	}
	return none, nil
}

// findEnds returns the columns that the header names, or else the first two.
func (l layout) findEnds(below []row) (source, target int, err error) {
	columns := slices.DeleteFunc(l.first.filled(), func(column int) bool { return column == l.weight })
	if len(columns) < 2 {
		return 0, 0, fmt.Errorf("%v lacks a source or a target; put # before it if it is no edge, or pass -separator", l.first)
	}
	source, target = columns[0], columns[1]
	if !l.header {
		return source, target, nil
	}
	sources, targets := namedEnds(l.first)
	moreBelow := slices.ContainsFunc(below, func(r row) bool { return r.cell(columns[len(columns)-1]) != "" })
	switch {
	case len(sources) == 1 && len(targets) == 1:
		return sources[0], targets[0], nil
	case len(columns) > 2 && moreBelow:
		return 0, 0, fmt.Errorf("%v is a header that does not tell which columns hold the edges; name two, as in -columns %d,%d",
			l.first, source+1, target+1)
	case slices.Equal(matching(l.first, targetTitle), []int{source}), slices.Equal(matching(l.first, sourceTitle), []int{target}):
		return target, source, nil
	}
	return source, target, nil
}

func (l layout) chosenEnds(choice string) (source, target int, err error) {
	first, second, _ := strings.Cut(choice, ",")
	source, err = l.column("-columns", first)
	if err != nil {
		return 0, 0, err
	}
	target, err = l.column("-columns", second)
	return source, target, err
}

// column finds the column that a flag gives by its number or its title.
func (l layout) column(flag, choice string) (int, error) {
	choice = strings.TrimSpace(choice)
	if n, err := strconv.Atoi(choice); err == nil && n >= 1 && n <= len(l.first.cells) {
		return n - 1, nil
	}
	column := slices.IndexFunc(l.first.cells, func(title string) bool { return strings.EqualFold(title, choice) })
	if !l.header || column < 0 {
		return 0, fmt.Errorf("%v has no column %q; give %s a title in the header, or a number from 1", l.first, choice, flag)
	}
	return column, nil
}
