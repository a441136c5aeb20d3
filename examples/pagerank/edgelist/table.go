package edgelist

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

// sampleSize is how many lines or rows at the start of a file are looked at to decide how to read it.
const sampleSize = 1000

// A row is the cells of a line, without the spaces around them.
type row struct {
	line  int
	cells []string
}

// cell returns the cell in a column, which is empty if the row has no such column.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// width counts the cells up to the last that is not empty.
func (r row) width() int {
	width := len(r.cells)
	for width > 0 && r.cells[width-1] == "" {
		width--
	}
	return width
}

// filled returns the columns whose cells are not empty.
func (r row) filled() []int {
	var columns []int
	for column, cell := range r.cells {
		if cell != "" {
			columns = append(columns, column)
		}
	}
	return columns
}

func (r row) String() string {
	return fmt.Sprintf("line %d, %.40q,", r.line, r.cells[:min(r.width(), 8)])
}

// A table gives the rows of a text.
type table struct {
	lines *lineReader
	csv   *csv.Reader

	ahead  []string // lines that were read to find the separator, and that csv has yet to get
	latest string   // the last line that csv got
	unread string   // the part of it that did not fit csv's buffer
}

// newTable finds the separator, unless that is given or the file has Excel's "sep=" line.
func newTable(lines *lineReader, separator string) (*table, error) {
	t := &table{lines: lines}
	for texts := 0; texts < sampleSize; {
		line, err := lines.next()
		if err == io.EOF {
			break
		}
		if err != nil {
			return nil, err
		}
		if hint := excelHint.FindStringSubmatch(line); hint != nil && texts == 0 {
			line = ""
			separator = cmp.Or(separator, hint[1])
		}
		if line != "" {
			texts++
		}
		t.ahead = append(t.ahead, line)
	}

	var err error
	t.csv = csv.NewReader(t)
	if separator == "" {
		t.csv.Comma, err = findSeparator(t.ahead)
	} else {
		t.csv.Comma, err = parseSeparator(separator)
	}
	t.csv.FieldsPerRecord = -1
	t.csv.TrimLeadingSpace = t.csv.Comma != '\t' // this also makes one separator of a run of spaces
	return t, err
}

// Read hands the lines to encoding/csv. It keeps the empty ones, so that line numbers stay right.
func (t *table) Read(p []byte) (int, error) {
	if t.unread == "" {
		line, err := t.nextLine()
		if err != nil {
			return 0, err
		}
		if t.csv.Comma == ' ' {
			line = strings.ReplaceAll(strings.TrimSpace(line), "\t", " ")
		}
		t.latest, t.unread = line, line+"\n"
	}
	n := copy(p, t.unread)
	t.unread = t.unread[n:]
	return n, nil
}

func (t *table) nextLine() (string, error) {
	if len(t.ahead) == 0 {
		return t.lines.next()
	}
	line := t.ahead[0]
	t.ahead = t.ahead[1:]
	return line, nil
}

// next returns the next row that is not empty, or io.EOF.
func (t *table) next() (row, error) {
	for {
		cells, err := t.csv.Read()
		if err != nil {
			return row{}, t.explain(err)
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		line, _ := t.csv.FieldPos(0)
		r := row{line, t.cutComment(cells)}
		if r.width() > 0 {
			return r, nil
		}
	}
}

// cutComment drops a comment that follows an edge, as in "a b # why".
func (t *table) cutComment(cells []string) []string {
	for i := 2; i < len(cells); i++ {
		if t.csv.Comma == ' ' && startsComment(cells[i], t.lines.marks) {
			return cells[:i]
		}
	}
	return cells
}

func (t *table) explain(err error) error {
	var bad *csv.ParseError
	switch {
	case !errors.As(err, &bad):
		return err
	case bad.StartLine != bad.Line:
		return fmt.Errorf("line %d opens a quote and does not close it; close it, or remove it", bad.StartLine)
	}
	return fmt.Errorf(`line %d, %.80q, has a stray quote; put the whole name in quotes and double those within, as in "5"" disk"`,
		bad.Line, t.latest)
}

// sample returns the next rows, up to sampleSize of them.
func (t *table) sample() ([]row, error) {
	var rows []row
	for len(rows) < sampleSize {
		r, err := t.next()
		if err == io.EOF {
			break
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}
