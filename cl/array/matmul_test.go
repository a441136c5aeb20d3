package array

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/internal/check"
)

// A productCase is a call of Gemm. skip is how many elements lie before each matrix in its buffer.
type productCase struct {
	batch, m, n, k, skip   int
	transposeA, transposeB bool
	oneB                   bool // b is the same for the whole batch
	alpha, beta            float64
}

// The race detector would make the helpers below take most of a test's time, so it leaves them out.

//go:norace
func fromFloat64[T Float](x float64) (rounded T) {
	if half, ok := any(&rounded).(*float16.Float16); ok {
		*half = float16.Fromfloat32(float32(x))
		return rounded
	}
	return T(x)
}

//go:norace
func toFloat64[T Float](values []T) []float64 {
	wide := make([]float64, len(values))
	halves, isHalf := any(values).([]float16.Float16)
	for i, x := range values {
		if wide[i] = float64(x); isHalf {
			wide[i] = float64(halves[i].Float32())
		}
	}
	return wide
}

//go:norace
func randomAroundZero[T Float](random *rand.Rand, n int) []T {
	data := make([]T, n)
	for i := range data {
		data[i] = fromFloat64[T](random.Float64() - 0.5)
	}
	return data
}

// transposedOnHost turns a batch of columns × rows matrices into one of rows × columns.
//
//go:norace
func transposedOnHost(stored []float64, rows, columns int) []float64 {
	values := make([]float64, len(stored))
	for i := range values {
		matrix, row, column := i/(rows*columns), i/columns%rows, i%columns
		values[i] = stored[(matrix*columns+column)*rows+row]
	}
	return values
}

// stridedDot multiplies n elements of x that follow each other with n of y that are a step apart.
//
//go:norace
func stridedDot(x []float64, firstX int, y []float64, firstY, step, n int) (sum float64) {
	for i := range n {
		sum += x[firstX+i] * y[firstY+i*step]
	}
	return sum
}

// checkProduct compares Gemm on random data with float64 in plain Go: every element of a small
// result, and a sample and the corners of a large one. With beta zero, dst starts as NaN.
// tolerance bounds the error relative to the size of a typical element.
func checkProduct[T Float](t *testing.T, e *Engine, p productCase, tolerance float64, opts ...OpOption) {
	t.Helper()
	s := begin(t, e)
	defer s.End()
	random := rand.New(rand.NewPCG(7, 7))
	// matrix returns an array, and its elements in row-major order.
	matrix := func(batch, rows, columns int, transpose bool) (*Array[T], []float64) {
		n := batch * rows * columns
		data := randomAroundZero[T](random, p.skip+n)
		a, stored := From(s, data).Rows(p.skip, p.skip+n), toFloat64(data[p.skip:])
		if !transpose {
			return a.Reshape(batch, rows, columns), stored
		}
		return a.Reshape(batch, columns, rows).T(), transposedOnHost(stored, rows, columns)
	}
	a, x := matrix(p.batch, p.m, p.k, p.transposeA)
	b, y := matrix(p.batch, p.k, p.n, p.transposeB)
	bStep := p.k * p.n
	if p.oneB {
		if b, bStep = b.Rows(0, 1), 0; p.transposeB {
			b = b.T().Reshape(p.n, p.k).T()
		} else {
			b = b.Reshape(p.k, p.n)
		}
	}
	dst, before := matrix(p.batch, p.m, p.n, false)
	if p.beta == 0 {
		Assign(s, dst, From(s, []T{fromFloat64[T](math.NaN())}))
	}
	Gemm(s, p.alpha, a, b, p.beta, dst, opts...)
	got := toFloat64(read(t, s, dst))

	typical := math.Abs(p.alpha)*math.Sqrt(float64(p.k))/12 + math.Abs(p.beta)/4
	for i, value := range got {
		batch, row, column := i/(p.m*p.n), i/p.n%p.m, i%p.n
		corner := (row == 0 || row == p.m-1) && (column == 0 || column == p.n-1)
		if !corner && !math.IsNaN(value) && random.IntN(len(got)*p.k+1) > 1<<24 {
			continue
		}
		sum := stridedDot(x, (batch*p.m+row)*p.k, y, batch*bStep+column, p.n, p.k)
		if want := p.alpha*sum + p.beta*before[i]; !(math.Abs(value-want) <= tolerance*typical) {
			t.Fatalf("%T %+v: element (%d, %d, %d) is %v; want %v", *new(T), p, batch, row, column, value, want)
		}
	}
}

func TestMatMulShapes(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		m, v := From(s, []float32{1, 2, 3, 4, 5, 6}, 2, 3), From(s, []float32{1, 10, 100})
		same(t, read(t, s, MatMul(s, m, v)), []float32{321, 654})
		same(t, read(t, s, MatMul(s, v, m.T())), []float32{321, 654})
		same(t, read(t, s, MatMul(s, v, v)), []float32{10101})
		square := MatMul(s, m, m.T())
		Gemm(s, 1, square, square, -1, square)
		same(t, read(t, s, square), []float32{1206, 2880, 2880, 6876})
		Gemm(s, 0, Full(s, float32(math.NaN()), 2, 2), square, 0.5, square)
		same(t, read(t, s, square), []float32{603, 1440, 1440, 3438})
		check.Fails(t, check.Err(MatMul(s, m, m).Read(s)), ErrShape, "cannot multiply [2 3] by [2 3]")
	})
}
