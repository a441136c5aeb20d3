package sparse_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/sparse"
	"github.com/clgo-dev/clgo/internal/check"
)

type float interface{ float32 | float64 }

// eachWay runs a test in both types. Without -exhaustive, only float32 gets the other strategies.
func eachWay(t *testing.T, floats, doubles func(*testing.T, *array.Scope)) {
	t.Run("float32", func(t *testing.T) { enginetest.Under(t, enginetest.OtherForms(), floats) })
	t.Run("float64", func(t *testing.T) {
		enginetest.NeedFloat64(t)
		var others []string
		if *enginetest.Exhaustive {
			others = enginetest.OtherForms()
		}
		enginetest.Under(t, others, doubles)
	})
}

func epsilonOf[T float]() float64 {
	if _, isFloat32 := any(T(0)).(float32); isFloat32 {
		return 0x1p-23
	}
	return 0x1p-52
}

// sized picks a size by the flag -short.
func sized(short, usual int) int {
	if testing.Short() {
		return short
	}
	return usual
}

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func normal[T float](random *rand.Rand, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(random.NormFloat64())
	}
	return values
}

// triplets is a matrix on the host.
type triplets[T float] struct {
	rows, columns int
	row, column   []int32
	values        []T
}

func (m *triplets[T]) add(row, column int, value T) {
	m.row = append(m.row, int32(row))
	m.column = append(m.column, int32(column))
	m.values = append(m.values, value)
}

func (m triplets[T]) upload(t *testing.T) *sparse.Matrix[T] {
	t.Helper()
	return check.Own(sparse.FromTriplets(t.Context(), enginetest.Shared(), m.rows, m.columns, m.row, m.column, m.values))(t)
}

func (m triplets[T]) transposed() triplets[T] {
	return triplets[T]{m.columns, m.rows, m.column, m.row, m.values}
}

// withRows has random values in rows of these lengths, which are at most columns. No entry repeats,
// and they are in no order.
func withRows[T float](random *rand.Rand, columns int, lengths []int) triplets[T] {
	m := triplets[T]{rows: len(lengths), columns: columns}
	order := random.Perm(columns)
	for _, row := range random.Perm(len(lengths)) {
		start := random.IntN(columns + 1)
		for i := range lengths[row] {
			m.add(row, order[(start+i)%columns], T(random.NormFloat64()))
		}
	}
	return m
}

// times is m·x in float64, for x of some width. sizes is the sums of the terms' magnitudes.
func (m triplets[T]) times(x []T, width int) (sums, sizes []float64) {
	sums, sizes = make([]float64, m.rows*width), make([]float64, m.rows*width)
	for i, value := range m.values {
		for k := range width {
			term := float64(value) * float64(x[int(m.column[i])*width+k])
			sums[int(m.row[i])*width+k] += term
			sizes[int(m.row[i])*width+k] += math.Abs(term)
		}
	}
	return sums, sizes
}

// expectProduct compares a matrix on the device with one on the host, by their products with x.
func expectProduct[T float](t *testing.T, s *array.Scope, m *sparse.Matrix[T], host triplets[T], x *array.Array[T]) {
	t.Helper()
	y := m.Mul(s, x)
	defer y.Release()
	got, err := y.Read(s)
	check.OK(t, err)
	shape, width := x.Shape(), 1
	if len(shape) == 2 {
		width = shape[1]
	}
	shape[0] = host.rows
	check.Equal(t, y.Shape(), shape)
	want, sizes := host.times(check.Must(x.Read(s)), width)
	for i := range want {
		if !(math.Abs(float64(got[i])-want[i]) <= 8*epsilonOf[T]()*sizes[i]) {
			t.Fatalf("%v times %v: row %d, column %d is %v; want %v", m, x, i/width, i%width, got[i], want[i])
		}
	}
}
