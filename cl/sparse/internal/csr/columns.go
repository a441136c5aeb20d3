package csr

import (
	"context"
	"slices"
)

// isTidy reports whether the columns of every row rise.
func (m Matrix[T]) isTidy(ctx context.Context) bool {
	for start, end := range blocks(ctx, m.Rows()) {
		for row := start; row < end; row++ {
			column := m.Column[m.Offsets[row]:m.Offsets[row+1]]
			for i := 1; i < len(column); i++ {
				if column[i] <= column[i-1] {
					return false
				}
			}
		}
	}
	return true
}

// tidy makes the columns of every row rise, in place. Its sorts are stable, so that repeats are summed
// in the order in which they came.
func (m *Matrix[T]) tidy(ctx context.Context) {
	const rowsOfATask, longestForInsertion = 1 << 10, 48
	inParallel(ctx, m.Rows()/rowsOfATask+1, len(m.Values), func(task int, spare *entries[T]) {
		for row := task * rowsOfATask; row < min((task+1)*rowsOfATask, m.Rows()); row++ {
			own := m.entries(m.Offsets[row], m.Offsets[row+1])
			if len(own.column) <= longestForInsertion {
				own.sortByInsertion()
			} else if !slices.IsSorted(own.column) {
				own.sortByDigits(ctx, spare.resized(len(own.column)))
			}
		}
	})
	if ctx.Err() == nil {
		m.sumRepeats(ctx)
	}
}

// sumRepeats joins the neighbours in a row that have one column. It sums them in float64.
func (m *Matrix[T]) sumRepeats(ctx context.Context) {
	var from, to int32
	for start, end := range blocks(ctx, m.Rows()) {
		for row := start; row < end; row++ {
			rowEnd := m.Offsets[row+1]
			for from < rowEnd {
				column, sum := m.Column[from], float64(m.Values[from])
				for from++; from < rowEnd && m.Column[from] == column; from++ {
					sum += float64(m.Values[from])
				}
				m.Column[to], m.Values[to] = column, T(sum)
				to++
			}
			m.Offsets[row+1] = to
		}
	}
	m.Column, m.Values = m.Column[:to], m.Values[:to]
}

// entries is a stretch of a matrix's entries, or room for one.
type entries[T float32 | float64] struct {
	column []int32
	values []T
}

func (m *Matrix[T]) entries(start, end int32) entries[T] {
	return entries[T]{m.Column[start:end], m.Values[start:end]}
}

// resized is room for n entries. It keeps its memory for the next time.
func (e *entries[T]) resized(n int) entries[T] {
	e.column, e.values = slices.Grow(e.column[:0], n)[:n], slices.Grow(e.values[:0], n)[:n]
	return *e
}

func (e entries[T]) copyFrom(other entries[T]) {
	copy(e.column, other.column)
	copy(e.values, other.values)
}

func (e entries[T]) sortByInsertion() {
	for i := 1; i < len(e.column); i++ {
		column, value := e.column[i], e.values[i]
		to := i
		for ; to > 0 && e.column[to-1] > column; to-- {
			e.column[to], e.values[to] = e.column[to-1], e.values[to-1]
		}
		e.column[to], e.values[to] = column, value
	}
}

// sortByDigits is a counting sort for each byte of the columns.
func (e entries[T]) sortByDigits(ctx context.Context, spare entries[T]) {
	from, to := e, spare
	highest := slices.Max(e.column)
	for shift := 0; highest>>shift != 0 && ctx.Err() == nil; shift += 8 {
		var next [256]int32
		for _, column := range from.column {
			next[byte(column>>shift)]++
		}
		countsToStarts(next[:], 0)
		for i, column := range from.column {
			place := &next[byte(column>>shift)]
			to.column[*place], to.values[*place] = column, from.values[i]
			*place++
		}
		from, to = to, from
	}
	e.copyFrom(from)
}
