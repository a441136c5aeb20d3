package clgonum_test

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/clgonum"
	"github.com/clgo-dev/clgo/internal/check"
)

// someZeros is n numbers, of which every fourth is zero.
func someZeros(n int) []float64 {
	numbers := make([]float64, n)
	for i := range numbers {
		numbers[i] = float64((i + 1) % 4 * (i + 1))
	}
	return numbers
}

// These offer one way to list their elements, and their At panics.
type (
	shaped struct {
		mat.Matrix
		rows, columns int
	}
	listsAll struct {
		shaped
		mat.NonZeroDoer
	}
	listsRows struct {
		shaped
		mat.RowNonZeroDoer
	}
	listsColumns struct {
		shaped
		mat.ColNonZeroDoer
	}
)

func (m shaped) Dims() (rows, columns int) { return m.rows, m.columns }

func TestFromSparseTakesEveryKindOfMatrix(t *testing.T) {
	needsFloat64(t)
	e := newEngine(t)
	s := check.Must(e.Begin(t.Context()))
	defer s.End()
	expect := func(m, want mat.Matrix) {
		t.Helper()
		got := check.Own(clgonum.FromSparse(t.Context(), e, m))(t)
		dense := mat.DenseCopyOf(want)
		_, columns := dense.Dims()
		identity := mat.NewDense(columns, columns, nil)
		identity.Apply(func(i, j int, _ float64) float64 { return max(1-math.Abs(float64(i-j)), 0) }, identity)
		check.Equal(t, check.Must(clgonum.ToDense(s, got.Mul(s, clgonum.FromDense(s, identity)))).RawMatrix().Data, dense.RawMatrix().Data)
		nonZeros := 0
		for _, value := range dense.RawMatrix().Data {
			if value != 0 {
				nonZeros++
			}
		}
		check.Equal(t, got.NonZeros(), nonZeros)
	}

	band := mat.NewBandDense(6, 4, 1, 2, someZeros(20))
	upper := mat.NewTriBandDense(5, 1, mat.Upper, someZeros(10))
	for _, m := range []mat.Matrix{
		band, band.TBand(), upper, upper.TTri(), upper.TTriBand(),
		mat.NewBandDense(3, 6, 2, 1, someZeros(12)),
		mat.NewSymBandDense(5, 2, someZeros(15)),
		mat.NewTriBandDense(5, 2, mat.Lower, someZeros(15)),
		mat.NewTridiag(5, someZeros(4), someZeros(5), []float64{7, 0, 8, 9}),
		mat.NewDiagDense(5, someZeros(5)),
		mat.NewTriDense(4, mat.Upper, someZeros(16)),
		mat.NewTriDense(4, mat.Lower, someZeros(16)),
		mat.NewSymDense(3, someZeros(9)),
		mat.NewDense(4, 5, someZeros(20)).Slice(1, 4, 1, 3),
		mat.NewVecDense(5, someZeros(5)).TVec(),
	} {
		expect(m, m)
		expect(m.T(), m.T())
		expect(mat.Transpose{Matrix: mat.Transpose{Matrix: m}}, m)
	}
	shape := shaped{rows: 6, columns: 4}
	for _, m := range []mat.Matrix{listsAll{shape, band}, listsRows{shape, band}, listsColumns{shape, band}} {
		expect(m, band)
		expect(mat.Transpose{Matrix: m}, band.T())
	}
}

func TestFromSparseAtTheExtremes(t *testing.T) {
	needsFloat64(t)
	ctx, e := t.Context(), newEngine(t)
	for _, m := range []mat.Matrix{nil, (*mat.BandDense)(nil), new(mat.Dense), new(mat.Tridiag), mat.Transpose{}} {
		check.Equal(t, check.Own(clgonum.FromSparse(ctx, e, m))(t).Shape(), []int{0, 0})
	}
	const n = 1 << 20 // asking for every element would take an hour
	check.Equal(t, check.Own(clgonum.FromSparse(ctx, e, mat.NewDiagDense(n, someZeros(n))))(t).NonZeros(), n/4*3)

	check.Fails(t, check.Err(clgonum.FromSparse(ctx, e, shaped{rows: 1 << 40, columns: 1})), array.ErrIndex, "int32")
	tooSmall := listsAll{shaped{rows: 1, columns: 2}, mat.NewTriDense(2, mat.Upper, []float64{1, 2, 0, 3})}
	check.Fails(t, check.Err(clgonum.FromSparse(ctx, e, tooSmall)), array.ErrIndex, "entry 2 has the row 1")
	ended, cancel := context.WithCancel(ctx)
	cancel()
	check.Fails(t, check.Err(clgonum.FromSparse(ended, e, shaped{rows: n, columns: n})), context.Canceled)
}
