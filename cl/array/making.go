package array

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/sequence"
)

// Empty is an array whose elements are whatever its memory held, which may be another request's
// data. Write to all of them before reading any.
func Empty[T Value](s *Scope, shape ...int) *Array[T] {
	c := s.call("empty")
	defer c.End()
	return result[T](c, c.Alloc(typeOf[T](), slices.Clone(shape)...))
}

// Full is an array in which every element is value.
func Full[T Value](s *Scope, value T, shape ...int) *Array[T] {
	c := s.call("full")
	defer c.End()
	c.Supports(typeOf[T]())
	out := c.Alloc(typeOf[T](), slices.Clone(shape)...)
	elementwise.Fill(c, out, bitsOf(value))
	return result[T](c, out)
}

// Range is the n values start + i*step.
func Range[T Number](s *Scope, start, step T, n int) *Array[T] {
	c := s.call("range")
	defer c.End()
	out := c.Alloc(typeOf[T](), n)
	sequence.Fill(c, out, start, step)
	return result[T](c, out)
}
