package csr

import (
	"context"
	"math/bits"
)

// bandBits is the leading bits of a row's number that say which band it is in.
const bandBits = 8

// groupByRow sorts triplets by their rows, and keeps their order within each.
//
// One counting sort would write all over memory, and miss the cache for every entry. So a first one
// only deals the entries into bands of rows, and then each band has a second of its own.
func groupByRow[T float32 | float64](ctx context.Context, rows int, row, column []int32, values []T) Matrix[T] {
	n := len(values)
	m := Matrix[T]{make([]int32, rows+1), make([]int32, n), make([]T, n)}
	shift := max(bits.Len(uint(rows))-bandBits, 0)

	var next [1 << bandBits]int32 // where each band's next entry goes
	for start, end := range blocks(ctx, n) {
		for _, i := range row[start:end] {
			next[i>>shift]++
		}
	}
	countsToStarts(next[:], 0)
	starts, dealtRow := next, make([]int32, n)
	for start, end := range blocks(ctx, n) {
		for from := start; from < end; from++ {
			to := &next[row[from]>>shift]
			dealtRow[*to], m.Column[*to], m.Values[*to] = row[from], column[from], values[from]
			*to++
		}
	}

	inParallel(ctx, rows>>shift+1, n, func(band int, spare *entries[T]) {
		m.groupBand(ctx, band<<shift, min((band+1)<<shift, rows), starts[band], dealtRow[starts[band]:next[band]], spare)
	})
	return m
}

// groupBand sorts the entries of the rows from firstRow up to endRow, and sets the offsets of their ends.
// The entries begin at firstEntry, and row has the row of each.
func (m *Matrix[T]) groupBand(ctx context.Context, firstRow, endRow int, firstEntry int32, row []int32, spare *entries[T]) {
	// next[i] is where the next entry of row i goes. In the end that is where row i+1 starts.
	next := m.Offsets[1:]
	for _, i := range row {
		next[i]++
	}
	endEntry := countsToStarts(next[firstRow:endRow], firstEntry)
	dealt := spare.resized(len(row))
	dealt.copyFrom(m.entries(firstEntry, endEntry))
	for start, end := range blocks(ctx, len(row)) {
		for from := start; from < end; from++ {
			to := &next[row[from]]
			m.Column[*to], m.Values[*to] = dealt.column[from], dealt.values[from]
			*to++
		}
	}
}

// countsToStarts replaces each count with the total before it, and returns the total after all.
func countsToStarts(counts []int32, total int32) int32 {
	for i, count := range counts {
		counts[i] = total
		total += count
	}
	return total
}
