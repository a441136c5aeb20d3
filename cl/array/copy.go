package array

import (
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// Copy is a new array with a's elements, in row-major order whatever view a is.
func Copy[T Value](s *Scope, a *Array[T]) *Array[T] {
	c := s.call("copy")
	defer c.End()
	return result[T](c, elementwise.Copy(c, c.Input(a.view())))
}

// Convert is a new array with a's elements as another type. Integers wrap around, as in Go. Floats
// round to the nearest float, or towards zero to an integer, where they saturate and NaN becomes 0.
// A Bool is 1 for all but zero. Complex numbers do not become real ones: use [Real] or [Imag].
func Convert[To, From Value](s *Scope, a *Array[From]) *Array[To] {
	c := s.call("convert")
	defer c.End()
	c.Check(convertible(typeOf[From](), typeOf[To]()))
	return result[To](c, elementwise.Convert(c, typeOf[To](), c.Input(a.view())))
}

func convertible(from, to dtype.Type) error {
	if from.IsComplex() && !to.IsComplex() && to != dtype.Bool {
		return engine.Refuse(ErrArgument, "%v does not convert to %v; take its Real or Imag", from, to)
	}
	return nil
}

// Assign copies src into dst, such as a slice, broadcasting it like [Func.Map]. The two may overlap.
func Assign[T Value](s *Scope, dst, src *Array[T]) {
	c := s.writingCall("assign")
	defer c.End()
	from := c.Input(src.view())
	elementwise.AssignInto(c, c.Output(dst.view()), from)
}
