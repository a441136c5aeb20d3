package nn

import (
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
	"github.com/clgo-dev/clgo/cl/nn/internal/rows"
)

// Softmax is eˣ / Σeˣ along the last axis. It never overflows, and a score of -∞ gives zero. A row
// that has NaN or +∞, or nothing but -∞, gives NaN. Option: [Scale].
func Softmax[T array.Float](s *array.Scope, x *array.Array[T], opts ...Option) *array.Array[T] {
	return softmax(s, "softmax", rows.Softmax, x, opts)
}

// LogSoftmax is x - log Σeˣ along the last axis, which stays finite where [Softmax] rounds to zero.
// Option: [Scale].
func LogSoftmax[T array.Float](s *array.Scope, x *array.Array[T], opts ...Option) *array.Array[T] {
	return softmax(s, "log-softmax", rows.LogSoftmax, x, opts)
}

func softmax[T array.Float](s *array.Scope, name string, op rows.Operation, x *array.Array[T], opts []Option) *array.Array[T] {
	c := sibling.Begin(s, name)
	defer c.End()
	scores, _ := rowsOf(c, x)
	o := readOptions(c, opts, optScale)
	return sibling.Result[T](c, rows.Normalise(c, rows.Job{Operation: op, X: scores, Number: o.scale}))
}
