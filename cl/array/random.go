package array

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/random"
)

// A Seed selects a sequence of random numbers. Sequences that differ in either field are
// independent, so a program can fix Key and count Stream up.
type Seed struct{ Key, Stream uint64 }

// Uniform is random numbers: floats in [0, 1), or integers over their whole range. Element i depends
// only on the seed and i, and has the same bits on every device.
//
// The generator is Philox4x32-10, with Key as its key, and the block's number and Stream as the low
// and high halves of its counter. It is not for cryptography.
func Uniform[T Number](s *Scope, seed Seed, shape ...int) *Array[T] {
	return draw[T](s, "uniform", false, seed, shape)
}

// Normal is random numbers with mean 0 and variance 1, by the Box-Muller transform of [Uniform]'s.
// Devices agree to within 1e-5 for float32, and 1e-13 for float64.
func Normal[T float32 | float64](s *Scope, seed Seed, shape ...int) *Array[T] {
	return draw[T](s, "normal", true, seed, shape)
}

func draw[T Number](s *Scope, op string, normal bool, seed Seed, shape []int) *Array[T] {
	c := s.call(op)
	defer c.End()
	out := c.Alloc(typeOf[T](), slices.Clone(shape)...)
	random.Fill(c, out, normal, seed.Key, seed.Stream)
	return result[T](c, out)
}
