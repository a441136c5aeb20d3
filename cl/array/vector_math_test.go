package array

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

var (
	mathRounds = flag.Int("math-rounds", 0, "compare each math function by itself, on this many arrays of arguments")
	everyFloat = flag.Bool("every-float", false, "compare the math functions on every float32, which takes hours")
)

// The functions that some driver computes on vectors.
var (
	unaryMath = strings.Fields(`sin cos tan sinpi cospi tanpi asin acos atan asinpi acospi atanpi sinh cosh tanh
		asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p cbrt erf erfc lgamma tgamma`)
	otherMath = []string{
		"pow(x, y)", "powr(x, y)", "pown(x, (int)y)", "rootn(x, (int)y)", "atan2(x, y)", "atan2pi(x, y)", "hypot(x, y)",
		"fmod(x, y)", "pow(x, 2)", "pow(x, 0.5)", "pow(x, -1)", "pow(2, x)", "pown(x, 3)",
		"isfinite(x) ? sin(x) * cos(x) : 0", // which NaN results when two meet is up to the device
	}
)

// arguments has stretches of numbers near 1, of one magnitude, of any bits, and of everyday numbers
// with extreme ones among them.
func arguments[T float32 | float64](random *rand.Rand, n int) []T {
	extremes := []float64{0, 1, 2, 0.5, 0.9, 1.1, 2.2, 3, 3.7, 4, 4.2, 6, 8, 0x1p23, 1e7, 1e15, 1e30, 1e300, 1e-40, 1e-310, math.Inf(1), math.NaN()}
	values := make([]T, n)
	for i := range values {
		switch kind := i / 1000 % 4; {
		case kind == 0:
			values[i] = T(2 * random.Float64())
		case kind == 1:
			values[i] = T(math.Ldexp(random.NormFloat64(), i/100%37-12))
		case kind == 2 && typeOf[T]().Size() == 4:
			values[i] = T(math.Float32frombits(random.Uint32()))
		case kind == 2:
			values[i] = T(math.Float64frombits(random.Uint64()))
		case random.IntN(8) == 0:
			values[i] = T(math.Copysign(extremes[random.IntN(len(extremes))], random.NormFloat64()))
		default:
			values[i] = T(math.Ldexp(random.NormFloat64(), random.IntN(10)-4))
		}
	}
	return values
}

// scalarAndVector is a scope whose kernels call math functions for one element at a time, and one
// whose kernels may call them for vectors.
func scalarAndVector(t *testing.T) (scalar, vector *Scope) {
	groups := engines()[engine.Groups]
	if groups == nil || nativeEngine() != serialEngine() {
		t.Skip("the device is not a CPU with groups of 256")
	}
	return begin(t, groups), begin(t, serialEngine())
}

// needsScalarMath skips where the compiler would make vector code of a group's scalar calls.
func needsScalarMath(t *testing.T) {
	platform := anyEngine().inner.Device.Platform().Name()
	if strings.HasPrefix(platform, "Intel") && os.Getenv("CL_CONFIG_CPU_VECTORIZER_MODE") != "1" {
		t.Skip("Intel's runtime needs CL_CONFIG_CPU_VECTORIZER_MODE=1")
	}
}

// sameBits also tells NaNs and zeros apart. Element i comes from x[i] and y[i].
func sameBits[T float32 | float64](t *testing.T, got, want, x, y []T) {
	t.Helper()
	if check.SameBits(got, want) {
		return
	}
	for i := range want {
		if !check.SameBits(got[i:i+1], want[i:i+1]) {
			t.Fatalf("element %d, of %x and %x, is %x; want %x", i, x[i], y[i], got[i], want[i])
		}
	}
}

// mapped is f of two slices, and of any more arguments.
func mapped[T float32 | float64](t *testing.T, s *Scope, f *Func[T], x, y []T, more ...any) (results []T) {
	Temp(s, func() *Array[T] {
		results = read(t, s, f.Map(s, append([]any{From(s, x), From(s, y)}, more...)...))
		return nil
	})
	return results
}

// checkVectorMath puts all the calls in one expression, since compiling takes nearly all the time.
func checkVectorMath[T float32 | float64](t *testing.T, calls []string) {
	scalar, vector := scalarAndVector(t)
	var text strings.Builder
	for i, call := range calls {
		fmt.Fprintf(&text, "chosen == %d ? %s : ", i, call)
	}
	f, random := Define[T]("x, y, int32 chosen", text.String()+"0"), rand.New(rand.NewPCG(1, 2))
	for range max(*mathRounds, 1) {
		x, y := arguments[T](random, large(1<<17+5)), arguments[T](random, large(1<<17+5))
		for i, call := range calls {
			t.Run(call, func(t *testing.T) {
				sameBits(t, mapped(t, vector, f, x, y, i), mapped(t, scalar, f, x, y, i), x, y)
			})
		}
	}
}

// callsOf applies each of some functions to x.
func callsOf(functions ...string) (calls []string) {
	for _, name := range functions {
		calls = append(calls, name+"(x)")
	}
	return calls
}

func TestMathOnVectorsHasTheBitsOfScalarMath(t *testing.T) {
	needsScalarMath(t)
	groups := [][]string{
		append(callsOf("exp2", "exp10", "expm1", "log", "log10", "log1p", "tanh", "cosh", "cos", "erf"), "pow(x, 40*y)", "rootn(x, (int)y)"),
		append(callsOf("sin", "asin", "acos", "atan", "asinh", "acosh", "atanh", "erfc"), "atan2(x, y)", "hypot(x, y)", "fmod(x, y)"),
	}
	if *mathRounds > 0 {
		for _, call := range slices.Concat(otherMath, callsOf(unaryMath...)) {
			groups = append(groups, []string{call})
		}
	}
	for _, calls := range groups {
		t.Run("float32", func(t *testing.T) { checkVectorMath[float32](t, calls) })
		if hasFloat64() {
			t.Run("float64", func(t *testing.T) { checkVectorMath[float64](t, calls) })
		}
	}
}

// Every float32 from 2^24 on is even, but a float64 can be odd up to 2^53.
func TestPowKeepsTheSignOfItsBaseForALargeOddPower(t *testing.T) {
	if !hasFloat64() {
		t.Skip("the device has no float64")
	}
	s, minusZero := begin(t, serialEngine()), math.Copysign(0, -1)
	x := []float64{minusZero, minusZero, minusZero, 0, -1, -1}
	y := []float64{1<<30 + 1, 1<<53 - 1, 1 << 30, 1<<30 + 1, 1<<30 + 1, 1 << 30}
	got := mapped(t, s, Define[float64]("x, y", "pow(x, y)"), x, y)
	sameBits(t, got, []float64{minusZero, minusZero, 0, 0, -1, 1}, x, y)
}

func TestMathOnVectorsForEveryFloat(t *testing.T) {
	if !*everyFloat {
		t.Skip("it needs -every-float")
	}
	needsScalarMath(t)
	for _, name := range unaryMath {
		t.Run(name, func(t *testing.T) {
			scalar, vector := scalarAndVector(t)
			f, x := Define[float32]("x, y", name+"(x)"), make([]float32, 1<<20)
			for first := uint64(0); first < 1<<32; first += uint64(len(x)) {
				for i := range x {
					x[i] = math.Float32frombits(uint32(first) + uint32(i))
				}
				sameBits(t, mapped(t, vector, f, x, x), mapped(t, scalar, f, x, x), x, x)
			}
		})
	}
}

// The expression has products that may fuse with sums, conditions, integers, and nested calls.
func TestMathOnVectorsIsTheSameInEveryView(t *testing.T) {
	const rows, width = 67, 45
	scalar, vector := scalarAndVector(t)
	f := Define[float32]("a, x, int32 k", "(k % 3 ? a*x + sin(x*x + a) : x ?: cos(a)) - x*log(2 + sin(k / (k & 7)))")
	random := rand.New(rand.NewPCG(3, 4))
	x, k := make([]float32, rows*width), make([]int32, width)
	for i := range x {
		x[i], k[i%width] = float32(random.NormFloat64()), random.Int32N(200)-100
	}
	want := read(t, scalar, f.Map(scalar, 0.3, From(scalar, x, rows, width), From(scalar, k)))

	s := vector
	matrix, row := From(s, x, rows, width), From(s, k)
	for i, result := range []*Array[float32]{
		f.Map(s, 0.3, matrix, Copy(s, row.Broadcast(rows, width))),
		f.Map(s, 0.3, matrix, row),
		f.Map(s, 0.3, matrix.T(), row.NewAxis(1)).T(),
		f.Map(s, 0.3, matrix.Step(1, -1), row.Step(0, -1)).Step(1, -1),
	} {
		t.Run(fmt.Sprint("view ", i), func(t *testing.T) { sameBits(t, read(t, s, result), want, x, x) })
	}
	same(t, read(t, s, f.Reduce(s, OpMax, 0.3, matrix, row, AllAxes())), []float32{slices.Max(want)})
}

func TestAnExpressionWithHundredsOfMathCalls(t *testing.T) {
	const calls = 200
	s, want := begin(t, serialEngine()), 0.5
	for range calls {
		want += math.Sin(0.5)
	}
	got := read(t, s, Define[float32]("x", strings.Repeat("sin(x)+", calls)+"x").Map(s, From(s, []float32{0.5})))
	check.Equal(t, math.Abs(float64(got[0])-want) < 1e-3, true)
}
