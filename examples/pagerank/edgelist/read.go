package edgelist

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A reader makes a graph of a table's rows.
type reader struct {
	layout
	options Options
	table   *table
	graph   Graph

	captions int // rows above the header
	repeats  int // rows that repeat the header
}

// Read reads an edge list. The notes are sentences that tell the user how it was read.
func Read(text io.Reader, o Options) (g *Graph, notes []string, err error) {
	if err := o.check(); err != nil {
		return nil, nil, err
	}
	t, err := newTable(newLineReader(text, o.commentMarks()), o.Separator)
	if err != nil {
		return nil, nil, err
	}
	sample, err := t.sample()
	if err != nil {
		return nil, nil, err
	}
	switch {
	case len(sample) == 0 && t.lines.comments > 0:
		return nil, nil, errors.New("it has only comments; if those lines are edges, pass -comments none")
	case len(sample) == 0:
		return nil, nil, errors.New("it has no edges")
	case t.lines.matrixMarket && o.Header == "":
		return nil, nil, fmt.Errorf("%v has the sizes of a Matrix Market file; pass -header yes -columns 1,2 to skip it", sample[0])
	}

	r := &reader{options: o, table: t}
	if o.Header != "no" {
		r.captions = countCaptions(sample)
		sample = sample[r.captions:]
	}
	r.layout, err = findLayout(sample, o)
	if err != nil {
		return nil, nil, err
	}
	if r.header {
		sample = sample[1:]
	}
	if err := r.addAll(sample); err != nil {
		return nil, nil, err
	}
	if err := cmp.Or(r.checkComments(), r.checkLateHeader(sample), r.checkFirstRow(sample)); err != nil {
		return nil, nil, err
	}
	return &r.graph, r.notes(), nil
}

// addAll adds the sample's edges, and then those in the rest of the table.
func (r *reader) addAll(sample []row) error {
	for _, edge := range sample {
		if err := r.add(edge); err != nil {
			return err
		}
	}
	for {
		edge, err := r.table.next()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		if err := r.add(edge); err != nil {
			return err
		}
	}
}

func (r *reader) add(edge row) error {
	if r.header && r.options.Header == "" && slices.Equal(edge.cells, r.first.cells) {
		r.repeats++
		return nil
	}
	source, target := edge.cell(r.source), edge.cell(r.target)
	switch {
	case source == "" || target == "":
		return fmt.Errorf("%v lacks a name in column %d or %d, with %s as the separator; "+
			"put # before it if it is no edge, or pass -separator", edge, r.source+1, r.target+1, separatorName(r.table.csv.Comma))
	case strings.Contains(source, "\n") || strings.Contains(target, "\n"):
		return fmt.Errorf("%v has a name that runs over several lines; close its quote on the same line", edge)
	case r.options.Columns == "" && !r.fits(edge):
		return fmt.Errorf("%v has %d cells, but line %d has %d; put quotes around names that hold a %s, "+
			"or pass -columns %d,%d to ignore the other cells",
			edge, edge.width(), r.first.line, r.first.width(), separatorName(r.table.csv.Comma), r.source+1, r.target+1)
	}
	weight, err := r.weightOf(edge)
	if err != nil {
		return err
	}
	r.graph.Add(source, target, weight)
	return nil
}

// fits reports whether a row has the cells of the first one, but for empty ones at the end. If it has
// not, a name has probably been split. Under a header, a row may leave out its last cells.
func (r *reader) fits(edge row) bool {
	return edge.width() <= len(r.first.cells) && (r.header || len(edge.cells) >= r.first.width())
}

var swapDecimalMarks = strings.NewReplacer(",", ".", ".", ",")

func (r *reader) weightOf(edge row) (float64, error) {
	if r.weight == none {
		return 1, nil
	}
	text := edge.cell(r.weight)
	fix := "write it like 1234.5, or pass -decimal-comma for 1234,5"
	if r.options.DecimalComma {
		text = swapDecimalMarks.Replace(text)
		fix = "with -decimal-comma, write it like 1234,5"
	}
	weight, err := strconv.ParseFloat(text, 64)
	if err != nil || !(weight >= 0 && weight <= math.MaxFloat32) {
		return 0, fmt.Errorf("line %d has the weight %.40q, which is not a number from 0 to 3e38; %s; -weight none ignores weights",
			edge.line, edge.cell(r.weight), fix)
	}
	return weight, nil
}
