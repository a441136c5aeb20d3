package nn

import (
	"math"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
	"github.com/clgo-dev/clgo/cl/nn/internal/rows"
)

// LayerNorm is (x - mean) / √(variance + epsilon) · gain + bias along the last axis. gain and bias are
// vectors of that axis's length, or nil for none. It stays accurate when the mean is far larger than
// the deviations, as long as the sum of their squares is finite. Option: [Residual].
func LayerNorm[T array.Float](s *array.Scope, x, gain, bias *array.Array[T], epsilon float64, opts ...Option) *array.Array[T] {
	return norm(s, "layer norm", rows.LayerNorm, x, gain, bias, epsilon, opts)
}

// RMSNorm is x / √(mean(x²) + epsilon) · gain along the last axis. gain is a vector of that axis's
// length, or nil for none. Option: [Residual].
func RMSNorm[T array.Float](s *array.Scope, x, gain *array.Array[T], epsilon float64, opts ...Option) *array.Array[T] {
	return norm(s, "RMS norm", rows.RMSNorm, x, gain, nil, epsilon, opts)
}

func norm[T array.Float](s *array.Scope, name string, op rows.Operation, x, gain, bias *array.Array[T], epsilon float64, opts []Option) *array.Array[T] {
	c := sibling.Begin(s, name)
	defer c.End()
	v, length := rowsOf(c, x)
	job := rows.Job{Operation: op, X: v, Number: epsilon}
	job.Gain = optionalVector(c, "gain", gain, length)
	job.Bias = optionalVector(c, "bias", bias, length)
	o := readOptions(c, opts, optResidual)
	job.Residual = o.residualFor(c, v.Type, v.Shape)
	if !(epsilon >= 0 && epsilon <= math.MaxFloat32) {
		c.Refuse(array.ErrArgument, "epsilon is %g; pass a finite number that is not negative", epsilon)
	}
	return sibling.Result[T](c, rows.Normalise(c, job))
}
