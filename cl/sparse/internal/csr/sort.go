package csr

import (
	"context"
	"runtime"
	"slices"
	"sort"
	"sync"
)

// Every sort here is stable, so that repeats are summed in the order in which they came.

// groupByRow is a counting sort of triplets by their rows.
func groupByRow[T float32 | float64](ctx context.Context, rows int, row, column []int32, values []T) Matrix[T] {
	// next[i] is where the next entry of row i goes. In the end that is where row i+1 starts.
	offsets := make([]int32, rows+1)
	next := offsets[1:]
	for start, end := range blocks(ctx, len(row)) {
		for _, i := range row[start:end] {
			next[i]++
		}
	}
	var total int32
	for start, end := range blocks(ctx, rows) {
		total = countsToStarts(next[start:end], total)
	}
	m := Matrix[T]{offsets, make([]int32, len(values)), make([]T, len(values))}
	for start, end := range blocks(ctx, len(row)) {
		for from := start; from < end; from++ {
			to := next[row[from]]
			next[row[from]]++
			m.Column[to], m.Values[to] = column[from], values[from]
		}
	}
	return m
}

// countsToStarts replaces each count with the total before it, and returns the total after all.
func countsToStarts(counts []int32, total int32) int32 {
	for i, count := range counts {
		counts[i] = total
		total += count
	}
	return total
}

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

// tidy makes the columns of every row rise, in place.
func (m *Matrix[T]) tidy(ctx context.Context) {
	const leastShare = 1 << 16 // the entries that are worth a goroutine
	workers := min(runtime.GOMAXPROCS(0), 1+len(m.Values)/leastShare)
	firstRowOf := func(worker int) int {
		return sort.Search(m.Rows(), func(row int) bool { return int(m.Offsets[row]) >= len(m.Values)*worker/workers })
	}
	var sorting sync.WaitGroup
	for worker := range workers {
		sorting.Add(1)
		go func() {
			defer sorting.Done()
			m.sortRows(ctx, firstRowOf(worker), firstRowOf(worker+1))
		}()
	}
	sorting.Wait()
	m.sumRepeats(ctx)
}

// sortRows sorts the entries of each row from first up to last.
func (m *Matrix[T]) sortRows(ctx context.Context, first, last int) {
	const longestForInsertion = 48
	var spare entries[T]
	for start, end := range blocks(ctx, last-first) {
		for row := first + start; row < first+end; row++ {
			from, to := m.Offsets[row], m.Offsets[row+1]
			own := entries[T]{m.Column[from:to], m.Values[from:to]}
			if len(own.column) <= longestForInsertion {
				own.sortByInsertion()
			} else if !slices.IsSorted(own.column) {
				own.sortByDigits(ctx, &spare)
			}
		}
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

// entries is those of one row.
type entries[T float32 | float64] struct {
	column []int32
	values []T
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

// sortByDigits is a counting sort for each byte of the columns. It grows spare as it needs.
func (e entries[T]) sortByDigits(ctx context.Context, spare *entries[T]) {
	n := len(e.column)
	spare.column, spare.values = slices.Grow(spare.column, n), slices.Grow(spare.values, n)
	from, to := e, entries[T]{spare.column[:n], spare.values[:n]}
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
	copy(e.column, from.column)
	copy(e.values, from.values)
}
