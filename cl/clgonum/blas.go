package clgonum

import (
	"context"
	"fmt"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/clgo-dev/clgo/cl/array"
)

// BLAS is gonum's implementation with large matrix products sent to a device:
//
//	blas64.Use(clgonum.NewBLAS(engine))
//
// It serves blas32.Use too. If the device fails, it computes on the CPU.
type BLAS struct {
	gonum.Implementation
	engine    *array.Engine
	threshold int
	onFailure func(error)
}

// A product that takes this long on the device counts as a failure.
const patience = time.Minute

// An Option configures a [BLAS].
type Option func(*BLAS)

// WithThreshold sends a product to the device if it has as much work for each transferred element
// as one of two size×size matrices. Zero sends all. The default, 128, comes from measurement.
func WithThreshold(size int) Option { return func(b *BLAS) { b.threshold = size } }

// WithFailureHook has hook told of each product that the device fails, before the CPU computes it.
func WithFailureHook(hook func(error)) Option { return func(b *BLAS) { b.onFailure = hook } }

// NewBLAS returns a BLAS on an engine. Each product on the device takes one of its scopes.
// If none comes free in a second, and a nanosecond for each multiplication, the CPU computes it.
func NewBLAS(engine *array.Engine, opts ...Option) *BLAS {
	b := &BLAS{engine: engine, threshold: 128}
	for _, opt := range opts {
		if opt != nil {
			opt(b)
		}
	}
	return b
}

// Dgemm computes C = alpha*A*B + beta*C, like gonum's.
func (impl *BLAS) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if !gemm(impl, alpha, matrixOf(tA, m, k, a, lda), matrixOf(tB, k, n, b, ldb), beta, matrixOf(blas.NoTrans, m, n, c, ldc)) {
		impl.Implementation.Dgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Sgemm is [BLAS.Dgemm] for float32.
func (impl *BLAS) Sgemm(tA, tB blas.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if !gemm(impl, alpha, matrixOf(tA, m, k, a, lda), matrixOf(tB, k, n, b, ldb), beta, matrixOf(blas.NoTrans, m, n, c, ldc)) {
		impl.Implementation.Sgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// A matrix is an operand as it lies in memory.
type matrix[T float32 | float64] struct {
	data                  []T
	rows, columns, stride int
	transpose             blas.Transpose
}

func matrixOf[T float32 | float64](t blas.Transpose, rows, columns int, data []T, stride int) matrix[T] {
	if t != blas.NoTrans {
		rows, columns = columns, rows
	}
	return matrix[T]{data, rows, columns, stride, t}
}

// sound reports whether the matrix is valid and not empty. gonum deals with the rest, panics included.
func (m matrix[T]) sound() bool {
	known := m.transpose == blas.NoTrans || m.transpose == blas.Trans || m.transpose == blas.ConjTrans
	return known && m.rows > 0 && m.columns > 0 && m.stride >= m.columns && len(m.data) >= m.columns &&
		(len(m.data)-m.columns)/m.stride >= m.rows-1
}

func (m matrix[T]) size() float64 { return float64(m.rows) * float64(m.columns) }

func (m matrix[T]) upload(s *array.Scope) *array.Array[T] {
	a := upload(s, m.data, m.rows, m.columns, m.stride)
	if m.transpose != blas.NoTrans {
		return a.T()
	}
	return a
}

// gemm reports whether the device has computed the product.
func gemm[T float32 | float64](impl *BLAS, alpha T, a, b matrix[T], beta T, c matrix[T]) bool {
	if !a.sound() || !b.sound() || !c.sound() || alpha == 0 {
		return false
	}
	work := a.size() * float64(c.columns)
	if 3*work < float64(impl.threshold)*(a.size()+b.size()+c.size()) {
		return false
	}
	err := onDevice(impl.engine, alpha, a, b, beta, c)
	if err != nil && impl.onFailure != nil {
		impl.onFailure(err)
	}
	return err == nil
}

// onDevice leaves what the CPU would need of c intact if it fails.
func onDevice[T float32 | float64](engine *array.Engine, alpha T, a, b matrix[T], beta T, c matrix[T]) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// The caller may hold the last scope itself, so the wait for one is about what the CPU would take.
	work := a.size() * float64(c.columns)
	wait := time.Second + time.Duration(min(work, float64(patience)))
	giveUp := time.AfterFunc(wait, cancel)
	s, err := engine.Begin(ctx)
	if !giveUp.Stop() {
		err = fmt.Errorf("clgonum: the engine had no free queue for %v: %w", wait.Round(time.Second), context.DeadlineExceeded)
	}
	defer s.End()
	if err != nil {
		return err
	}
	result := array.MatMul(s, a.upload(s), b.upload(s))
	if alpha != 1 {
		result = array.Mul(s, result, alpha)
	}
	if beta == 0 && c.stride == c.columns {
		return result.ReadInto(s, c.data[:c.rows*c.columns])
	}
	product, err := result.Read(s)
	if err != nil {
		return err
	}
	for row := range c.rows {
		from, to := product[row*c.columns:][:c.columns], c.data[row*c.stride:][:c.columns]
		if beta != 0 {
			for i, old := range to {
				from[i] += beta * old
			}
		}
		copy(to, from)
	}
	return nil
}
