package array

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/internal/check"
)

// A mistake is made with a 2×3 matrix.
type mistake func(s *Scope, x *Array[float32])

// checkMistakes checks that each fails the scope with its words, and with one kind of error only.
func checkMistakes(t *testing.T, e *Engine, kind error, mistakes map[string]mistake) {
	for want, mistake := range mistakes {
		t.Run(want, func(t *testing.T) {
			s := begin(t, e)
			x := From(s, make([]float32, 6), 2, 3)
			mistake(s, x)
			check.Fails(t, check.Err(x.Read(s)), kind, want)
			check.Fails(t, s.Err(), kind, want)
			for _, other := range []error{ErrShape, ErrIndex, ErrScope, ErrArgument} {
				check.Equal(t, errors.Is(s.Err(), other), other == kind)
			}
		})
	}
}

func ints(s *Scope, values ...int32) *Array[int32] { return From(s, values) }

func TestBadShapes(t *testing.T) {
	type v = *Array[float32]
	checkMistakes(t, anyEngine(), ErrShape, map[string]mistake{
		"array: add: bad shape: [2 3] and [2] do not broadcast":  func(s *Scope, x v) { Add(s, x, From(s, []float32{1, 2})) },
		`map "a*x + y": parameter y: bad shape: [2 3] and [3 2]`: func(s *Scope, x v) { axpy.Map(s, 1, x, x.T()) },
		"[4] does not hold 1":                                     func(s *Scope, _ v) { From(s, []int32{1}, 4) },
		"negative or too large":                                   func(s *Scope, _ v) { Full[int32](s, 0, 1<<40, 1<<40) },
		"reshape: bad shape: cannot reshape [2 3] to [4]":         func(s *Scope, x v) { Copy(s, x.Reshape(4).T()) },
		"cannot be seen as [6]; Copy it first":                    func(s *Scope, x v) { Copy(s, x.T().Reshape(6)) },
		"slice: bad shape: [2 3] has no axis -3":                  func(s *Scope, x v) { Copy(s, x.Slice(-3, 0, 1)) },
		"permute: bad shape: [0 0] does not name":                 func(s *Scope, x v) { Copy(s, x.Permute(0, 0)) },
		"broadcast: bad shape: [2 3] does not broadcast to [4 3]": func(s *Scope, x v) { Copy(s, x.Broadcast(4, 3)) },
		"windows: bad shape: a window of 4":                       func(s *Scope, x v) { Copy(s, x.Windows(1, 4, 1)) },
		"the result [2 3] does not fit dst, [1 3]":                func(s *Scope, x v) { Assign(s, x.Rows(0, 1), x) },
		"arg-min: bad shape: [2 3] has no axis 2":                 func(s *Scope, x v) { ArgMin(s, x, Axis(2)) },
		"[1 -1] names axis 1 of [2 3] twice":                      func(s *Scope, x v) { Mean(s, x, Axes(1, -1)) },
		"dst has 1 elements":                                      func(s *Scope, x v) { _ = x.ReadInto(s, make([]float32, 1)) },
		"array 1 is [3 2], which does not join [2 3]":             func(s *Scope, x v) { Concat(s, 0, x, x.T()) },
		"array 1 is [3 2], and the first is [2 3]":                func(s *Scope, x v) { Stack(s, 0, x, x.T()) },
		"axis 0 is empty":                                         func(s *Scope, x v) { Pad(s, x.Rows(0, 0), 1, 0, Edge, Axis(0)) },
		"the indices [3 1] do not fit [2 3]":                      func(s *Scope, x v) { TakeAlong(s, x, ints(s, 0, 0, 0).NewAxis(1)) },
		"src [2 3] is not one row of dst [2 3]":                   func(s *Scope, x v) { ScatterReduce(s, OpSum, x, ints(s, 0, 1, 0), x) },
		"the mask is [3], and the array [2 3]":                    func(s *Scope, x v) { Filter(s, x, x.Index(0, 0)) },
		"the offsets are [0]":                                     func(s *Scope, x v) { ReduceSegments(s, OpSum, x, ints(s)) },
		"the keys [3] are not":                                    func(s *Scope, x v) { ReduceByKey(s, OpSum, ints(s, 0, 1, 0), x) },
		"sorted is [2 3]":                                         func(s *Scope, x v) { SearchSorted(s, x, x) },
		"cannot multiply [2 2 3] by [3 3 2]":                      func(s *Scope, x v) { MatMul(s, x.Broadcast(2, 2, 3), x.T().Broadcast(3, 3, 2)) },
		"has 9 axes that cannot be merged, and the limit is 8": func(s *Scope, _ v) {
			Copy(s, Empty[float32](s, 2, 2, 2, 2, 2, 2, 2, 2, 2).Permute(8, 7, 6, 5, 4, 3, 2, 1, 0))
		},
	})
}

func TestBadIndices(t *testing.T) {
	type v = *Array[float32]
	eachStrategy(t, func(t *testing.T, e *Engine) {
		checkMistakes(t, e, ErrIndex, map[string]mistake{
			"rows 1 to 3 are out of range":                                 func(s *Scope, x v) { Copy(s, x.Rows(1, 3)) },
			"slice: bad index: 2 to 9 is out of range for axis 1 of [2 3]": func(s *Scope, x v) { Copy(s, x.Slice(1, 2, 9)) },
			"index: bad index: -1 is out of range for axis 0":              func(s *Scope, x v) { Copy(s, x.Index(0, -1)) },
			"take: bad index: found the index 3, and the length is 3":      func(s *Scope, x v) { Gather(s, x, ints(s, 1)); Take(s, x, ints(s, 0, 3)) },
			"found the index 0, and the length is 0":                       func(s *Scope, x v) { Gather(s, x.Rows(0, 0), ints(s, 0)) },
			"take along: bad index: found the index -1":                    func(s *Scope, x v) { TakeAlong(s, x, ints(s, 0, -1).NewAxis(1)) },
			"scatter-reduce: bad index: found the index 4294967296, and the length is 2": func(s *Scope, x v) {
				ScatterReduce(s, OpSum, x, From(s, []int64{0, 1 << 32}), x)
			},
			"found the index -7, and the length is 99999": func(s *Scope, x v) {
				ScatterReduce(s, OpSum, Empty[float32](s, 99999, 3), ints(s, -7, 0), x)
			},
			"reduce segments: bad index: offset 1 is 3, which is out of range for 2 rows": func(s *Scope, x v) {
				ReduceSegments(s, OpSum, x, ints(s, 0, 3, 2))
			},
			"offset 0 is -2147483648":                         func(s *Scope, x v) { ReduceSegments(s, OpSum, x, ints(s, math.MinInt32, 2)) },
			"offset 2 is 1, which is below the 2 before it":   func(s *Scope, x v) { ReduceSegments(s, OpSum, x, ints(s, 0, 2, 1, 2)) },
			"int32 indices cannot hold the length 6442450944": func(s *Scope, x v) { ArgMax(s, x.Broadcast(1<<30, 2, 3), AllAxes()) },
		})
	})
}

func TestBadArguments(t *testing.T) {
	type v = *Array[float32]
	z := func(s *Scope) *Array[complex64] { return From(s, []complex64{1}) }
	checkMistakes(t, anyEngine(), ErrArgument, map[string]mistake{
		"Exclusive does not apply":                                            func(s *Scope, x v) { Reduce(s, OpSum, x, Exclusive()) },
		"Axes does not apply":                                                 func(s *Scope, x v) { Sort(s, x, Axes(0, 1)) },
		"contradict each other":                                               func(s *Scope, x v) { Any(s, x, Axes(0), Axis(1)) },
		"Axes has 9 axes":                                                     func(s *Scope, x v) { All(s, x, Axes(make([]int, 9)...)) },
		"got 1 arguments for the parameters (a, x, y)":                        func(s *Scope, x v) { axpy.Map(s, x) },
		`map "a*x + y": bad argument: parameter a: got the string`:            func(s *Scope, x v) { axpy.Map(s, "2", x, x) },
		"parameter y: bad argument: complex64 does not convert to float32":    func(s *Scope, x v) { axpy.Map(s, 1, x, z(s)) },
		"parameter key: got the float64 0.5":                                  func(s *Scope, x v) { Define[float32]("int32 key", "key").Map(s, 0.5) },
		`"x + nope", column 5`:                                                func(s *Scope, x v) { Define[float32]("x", "x + nope").Map(s, x) },
		`the operator: the expression "a % b", column 3`:                      func(s *Scope, x v) { Scan(s, NewOp("a % b", "0"), x) },
		"number that fits uint32":                                             func(s *Scope, _ v) { Add(s, From(s, []uint32{1}), -1) },
		"number that fits int8":                                               func(s *Scope, _ v) { Add(s, From(s, []int8{1}), 128) },
		"x is of float32 and y of complex64":                                  func(s *Scope, x v) { Mul(s, x, z(s)) },
		"take its Real or Imag":                                               func(s *Scope, _ v) { Convert[float32](s, z(s)) },
		"imag: bad argument: the parts of complex64 are float32, not float64": func(s *Scope, _ v) { Copy(s, Imag[float64](z(s))) },
		"distinct names":                                                      func(s *Scope, x v) { Define[int32]("a, a", "a").Map(s, x, x) },
		"the Func is nil":                                                     func(s *Scope, x v) { MapTo[Bool](s, (*Func[int32])(nil), x) },
		"the Op is zero":                                                      func(s *Scope, x v) { Reduce(s, Op{}, x) },
		"edges do not rise":                                                   func(s *Scope, x v) { Histogram(s, x, []float32{1, 1}) },
		"step: bad argument: the step along axis 1":                           func(s *Scope, x v) { Copy(s, x.Step(1, 0)) },
		"there are no arrays":                                                 func(s *Scope, _ v) { Concat[float32](s, 0) },
		"the widths -1 and 0":                                                 func(s *Scope, x v) { Pad(s, x, -1, 0, 0) },
		"fill is the []int [1]; pass Edge":                                    func(s *Scope, x v) { Pad(s, x, 1, 1, []int{1}) },
		"q[1] is NaN":                                                         func(s *Scope, x v) { Quantile(s, x, []float64{0, math.NaN()}) },
		"the correction -1":                                                   func(s *Scope, x v) { Variance(s, x, Correction(-1)) },
		"f is nil":                                                            func(s *Scope, _ v) { Temp[float32](s, nil) },
	})
}

func TestArraysThatAScopeCannotUse(t *testing.T) {
	type v = *Array[float32]
	e := anyEngine()
	other := begin(t, e)
	foreign, shared := From(other, []float32{1}), check.Own(Share(t.Context(), e, []float32{1}))(t)
	checkMistakes(t, e, ErrScope, map[string]mistake{
		"parameter x: bad scope: the array belongs to another scope": func(s *Scope, x v) { axpy.Map(s, 1, foreign, x) },
		"the array is nil":                                     func(s *Scope, _ v) { Scan(s, OpSum, v(nil)) },
		"was released":                                         func(s *Scope, x v) { x.T().Release(); Copy(s, x) },
		"a shared array is read-only":                          func(s *Scope, x v) { Assign(s, shared, x) },
		"assign: bad scope: a view from Broadcast":             func(s *Scope, x v) { Assign(s, x.Broadcast(2, 2, 3).T(), shared) },
		"scatter: bad scope: a view from Broadcast or Windows": func(s *Scope, x v) { Scatter(s, x.Windows(1, 2, 1), ints(s, 0), shared) },
	})
	other.End()
	for _, s := range []*Scope{other, nil, {}} {
		check.Fails(t, check.Err(Copy(s, foreign).Read(s)), ErrScope, "has ended")
		check.Fails(t, check.Err(Temp(s, func() v { return Copy(s, shared) }).Read(s)), ErrScope, "has ended")
		s.End()
	}
	for _, e := range []*Engine{nil, {}} {
		check.Fails(t, check.Err(e.Begin(t.Context())), cl.ErrReleased)
		check.Fails(t, check.Err(Share(t.Context(), e, []Bool{1})), cl.ErrReleased)
	}
}

func TestABadViewIsBlamedOnTheLineThatMadeIt(t *testing.T) {
	s := begin(t, anyEngine())
	_, _, line, _ := runtime.Caller(0)
	bad := From(s, []float32{1, 2}).Slice(0, 1, 5)
	check.OK(t, s.Err())
	check.Equal(t, []int{bad.Len(), bad.Size(0)}, []int{0, 0})
	Add(s, bad.Step(0, -1).NewAxis(0), 1)
	want := fmt.Sprintf("array: slice: bad index: 1 to 5 is out of range for axis 0 of [2] (at errors_test.go:%d)", line+1)
	check.Equal(t, s.Err().Error(), want)
}

func TestABroadcastThatNoMemoryCanHoldIsRefusedAtRead(t *testing.T) {
	s := begin(t, anyEngine())
	data, err := From(s, []float32{1}).Broadcast(1<<25, 1<<25).Read(s)
	check.Fails(t, err, nil, "array: read")
	check.Equal(t, len(data), 0)
}

// Rusticl's compiler ends the process on an integer of 128 bits, so the expression must not reach it.
func TestLongLongIsRefusedWhereTheDriverLacksIt(t *testing.T) {
	e := nativeEngine()
	if e.inner.Device.Platform().Name() != "rusticl" {
		t.Skip("the driver has long long")
	}
	checkMistakes(t, e, cl.ErrUnsupported, map[string]mistake{
		`map "x * 3ULL >> 1"`: func(s *Scope, x *Array[float32]) { Define[uint64]("x", "x * 3ULL >> 1").Map(s, x) },
		"write ulong":         func(s *Scope, _ *Array[float32]) { Reduce(s, NewOp("(long long)a * b % 7", "1"), ints(s, 1)) },
	})
}
