package conform

import (
	"math"

	"github.com/clgo-dev/clgo/cl/sparse"
)

// sparseChecks are of package sparse.
func sparseChecks[T float32 | float64]() []entry {
	return []entry{
		{name: "sparse-vector", run: checkSparseVector[T], tier: 1, everyType: true},
		{name: "sparse-matrix", run: checkSparseMatrix[T], tier: 1, everyType: true},
		{name: "conjugate-gradients", run: checkConjugateGradients[T], tier: 1, everyType: true},
	}
}

// triplets is a sparse matrix in plain Go. Its entries may repeat.
type triplets[T float32 | float64] struct {
	rows, columns int
	row, column   []int32
	values        []T
}

func (m *triplets[T]) add(row, column int, value T) {
	m.row, m.column, m.values = append(m.row, int32(row)), append(m.column, int32(column)), append(m.values, value)
}

// times is m·x, for x of some width.
func (m *triplets[T]) times(x []T, width int) []float64 {
	y := make([]float64, m.rows*width)
	for i, value := range m.values {
		for k := range width {
			y[int(m.row[i])*width+k] += float64(value) * float64(x[int(m.column[i])*width+k])
		}
	}
	return y
}

// onDevice makes the matrix in one of the three ways. It is nil if the trial has failed.
func (m *triplets[T]) onDevice(t *trial) *sparse.Matrix[T] {
	var made *sparse.Matrix[T]
	var err error
	way := choose(t, "FromTriplets", "FromCSR", "Transpose")
	t.notef("a matrix of %d × %d with %d entries, by %s", m.rows, m.columns, len(m.values), way)
	switch way {
	case "FromTriplets":
		made, err = sparse.FromTriplets(t.ctx, t.suite.engine, m.rows, m.columns, m.row, m.column, m.values)
	case "FromCSR":
		offsets, order := m.byRows()
		made, err = sparse.FromCSR(t.ctx, t.suite.engine, m.rows, m.columns, offsets, elementsAt(m.column, order), elementsAt(m.values, order))
	case "Transpose":
		made, err = sparse.FromTriplets(t.ctx, t.suite.engine, m.columns, m.rows, m.column, m.row, m.values)
		if err == nil {
			defer made.Release()
			made, err = made.Transpose(t.ctx, t.suite.engine)
		}
	}
	t.ok(err)
	return made
}

// byRows lists the entries row after row, and where each row starts in that list.
func (m *triplets[T]) byRows() (offsets []int32, order []int) {
	rows := make([][]int, m.rows)
	for i, row := range m.row {
		rows[row] = append(rows[row], i)
	}
	offsets = []int32{0}
	for _, entries := range rows {
		order = append(order, entries...)
		offsets = append(offsets, int32(len(order)))
	}
	return offsets, order
}

// randomTriplets has small whole numbers. Often half of them are in a few rows.
func randomTriplets[T float32 | float64](t *trial, width int) *triplets[T] {
	most := max(t.budget()/max(width, 1), 1)
	m := &triplets[T]{rows: t.length(1, most), columns: t.length(1, most)}
	entries := t.between(0, t.budget())
	switch t.scale() {
	case empty:
		*choose(t, &m.rows, &m.columns, &entries) = 0
	case tiny:
		m.rows, m.columns, entries = t.between(1, 7), t.between(1, 7), t.between(1, 20)
	case long:
		m.columns, entries = most, t.budget()
	}
	if m.rows == 0 || m.columns == 0 {
		return m
	}
	crowded := generate(t.between(1, 3), func(int) int { return t.IntN(m.rows) })
	isSkewed := t.scale() == long || t.oneIn(2)
	for range entries {
		row := t.IntN(m.rows)
		if isSkewed && t.oneIn(2) {
			row = choose(t, crowded...)
		}
		m.add(row, t.IntN(m.columns), T(t.between(-3, 3)))
	}
	return m
}

func checkSparseVector[T float32 | float64](t *trial) { checkSparseProduct[T](t) }

func checkSparseMatrix[T float32 | float64](t *trial) {
	width := t.length(1, 300)
	switch {
	case t.scale() == empty && t.oneIn(4):
		width = 0
	case t.scale() == long || t.Short:
		width = t.length(2, 8)
	}
	checkSparseProduct[T](t, width)
}

// checkSparseProduct takes the width of a dense matrix, or none for a vector.
func checkSparseProduct[T float32 | float64](t *trial, width ...int) {
	host := randomTriplets[T](t, product(width))
	m := host.onDevice(t)
	defer m.Release()
	x := input(t, "x", append([]int{host.columns}, width...), whole[T](t, -3, 3))
	want := converted[T](host.times(x.data, product(width)))
	expect(t, "the result", m.Mul(t.s, x.array), append([]int{host.rows}, width...), want, sameValue[T])
}

// The matrix is 4 times the identity plus the Laplacian of a random graph, so no eigenvalue is below 4.
// That bounds the error by the residual.
func checkConjugateGradients[T float32 | float64](t *trial) {
	n := min(t.shape(1, 1)[0], t.budget()/8)
	host := &triplets[T]{rows: n, columns: n}
	for i := range n {
		j := t.IntN(n)
		host.add(i, i, 5)
		host.add(j, j, 1)
		host.add(i, j, -1)
		host.add(j, i, -1)
	}
	a := host.onDevice(t)
	defer a.Release()
	want := whole[T](t, -3, 3).take(n)
	b := host.times(want, 1)
	var normOfB float64
	for _, element := range b {
		normOfB = math.Hypot(normOfB, element)
	}

	const epsilons = 64
	tolerance := epsilons * typeOf[T]().epsilon
	got, err := sparse.ConjugateGradients(t.s, a, given(t, "b", []int{n}, converted[T](b)).array, tolerance, 100)
	if t.ok(err) && !(got.Residual <= tolerance) {
		t.failf("the residual is %v; want at most %v", got.Residual, tolerance)
	}
	expect(t, "x", got.X, []int{n}, want, within[T](epsilons, normOfB/4))
}
