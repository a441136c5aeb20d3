package expr

import (
	"math"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// constants are OpenCL C's named numbers. They are printed by value, since a driver without
// float64 need not define those that are doubles.
var constants = makeConstants()

func makeConstants() map[string]*node {
	all := map[string]*node{
		"true":      boolean(true),
		"false":     boolean(false),
		"UINT_MAX":  integer(dtype.Uint32, math.MaxUint32),
		"LONG_MAX":  integer(dtype.Int64, math.MaxInt64),
		"LONG_MIN":  integer(dtype.Int64, 1<<63),
		"ULONG_MAX": integer(dtype.Uint64, math.MaxUint64),

		"NAN":         float(dtype.Float32, math.NaN()),
		"INFINITY":    float(dtype.Float32, math.Inf(1)),
		"HUGE_VALF":   float(dtype.Float32, math.Inf(1)),
		"MAXFLOAT":    float(dtype.Float32, math.MaxFloat32),
		"FLT_MAX":     float(dtype.Float32, math.MaxFloat32),
		"FLT_MIN":     float(dtype.Float32, 0x1p-126),
		"FLT_EPSILON": float(dtype.Float32, 0x1p-23),
		"HUGE_VAL":    float(dtype.Float64, math.Inf(1)),
		"DBL_MAX":     float(dtype.Float64, math.MaxFloat64),
		"DBL_MIN":     float(dtype.Float64, 0x1p-1022),
		"DBL_EPSILON": float(dtype.Float64, 0x1p-52),
	}
	for name, value := range intConstants {
		all[name] = integer(dtype.Int32, uint64(value))
	}
	for name, value := range mathConstants {
		all[name] = float(dtype.Float64, value)
		all[name+"_F"] = float(dtype.Float32, value)
	}
	return all
}

var intConstants = map[string]int64{
	"CHAR_MIN": math.MinInt8, "CHAR_MAX": math.MaxInt8,
	"SCHAR_MIN": math.MinInt8, "SCHAR_MAX": math.MaxInt8, "UCHAR_MAX": math.MaxUint8,
	"SHRT_MIN": math.MinInt16, "SHRT_MAX": math.MaxInt16, "USHRT_MAX": math.MaxUint16,
	"INT_MIN": math.MinInt32, "INT_MAX": math.MaxInt32,

	"FLT_RADIX": 2, "FLT_DIG": 6, "FLT_MANT_DIG": 24,
	"FLT_MIN_EXP": -125, "FLT_MAX_EXP": 128, "FLT_MIN_10_EXP": -37, "FLT_MAX_10_EXP": 38,
	"DBL_RADIX": 2, "DBL_DIG": 15, "DBL_MANT_DIG": 53,
	"DBL_MIN_EXP": -1021, "DBL_MAX_EXP": 1024, "DBL_MIN_10_EXP": -307, "DBL_MAX_10_EXP": 308,
}

// mathConstants are doubles. Each is a float too, with _F after its name.
var mathConstants = map[string]float64{
	"M_E": math.E, "M_LOG2E": math.Log2E, "M_LOG10E": math.Log10E, "M_LN2": math.Ln2, "M_LN10": math.Ln10,
	"M_PI": math.Pi, "M_PI_2": math.Pi / 2, "M_PI_4": math.Pi / 4, "M_1_PI": 1 / math.Pi, "M_2_PI": 2 / math.Pi,
	"M_2_SQRTPI": 2 / math.SqrtPi, "M_SQRT2": math.Sqrt2, "M_SQRT1_2": 1 / math.Sqrt2,
}
