package main

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/array"
)

// An input describes random data, which this program and peers.py each make for themselves.
type input struct {
	Type   string `json:"type"` // as NumPy names it
	Shape  []int  `json:"shape"`
	Bound  int    `json:"bound"` // the values are uniform from 0 up to this
	Sorted bool   `json:"sorted"`
	// Centred floats have half the bound taken off.
	Centred bool `json:"centred"`
}

func floats(shape ...int) input             { return input{Type: "float32", Shape: shape, Bound: 1} }
func indices(bound int, shape ...int) input { return input{Type: "int32", Shape: shape, Bound: bound} }
func mask(shape ...int) input               { return input{Type: "bool", Shape: shape, Bound: 2} }

func (in input) as(elementType string, bound int) input {
	in.Type, in.Bound = elementType, bound
	return in
}

func (in input) sorted() input {
	in.Sorted = true
	return in
}

var scaled = array.Define[float32]("u, bound", "u * bound")

func (in input) make(s *array.Scope, seed array.Seed) result {
	switch in.Type {
	case "complex64":
		return complexInput[complex64](s, in, seed)
	case "complex128":
		return complexInput[complex128](s, in, seed)
	}
	u := array.Uniform[float32](s, seed, in.Shape...)
	defer u.Release()
	if in.Centred {
		u = array.Sub(s, u, 0.5)
		defer u.Release()
	}
	if in.Sorted {
		u = array.Sort(s, u)
		defer u.Release()
	}
	switch in.Type {
	case "bool":
		return array.MapTo[array.Bool](s, array.Define[float32]("u", "u < 0.5"), u)
	case "uint8":
		return array.MapTo[uint8](s, scaled, u, in.Bound)
	case "int32":
		return array.MapTo[int32](s, scaled, u, in.Bound)
	case "float16":
		return array.MapTo[float16.Float16](s, scaled, u, in.Bound)
	case "float64":
		return array.MapTo[float64](s, scaled, u, in.Bound)
	}
	return scaled.Map(s, u, in.Bound)
}

// complexInput is one input of floats, plus i times another.
func complexInput[C complex64 | complex128](s *array.Scope, in input, seed array.Seed) *array.Array[C] {
	in.Type = "float32"
	part := func(key uint64) *array.Array[C] {
		return array.Convert[C](s, in.make(s, array.Seed{Key: key}).(*array.Array[float32]))
	}
	return array.Temp(s, func() *array.Array[C] { return array.Add(s, part(seed.Key), array.Mul(s, part(^seed.Key), C(1i))) })
}

// operands is a case's inputs on the device.
type operands []result

func (in operands) floats(i int) *array.Array[float32]  { return in[i].(*array.Array[float32]) }
func (in operands) indices(i int) *array.Array[int32]   { return in[i].(*array.Array[int32]) }
func (in operands) mask(i int) *array.Array[array.Bool] { return in[i].(*array.Array[array.Bool]) }

func bytesOf(a result) int {
	switch a.(type) {
	case *array.Array[array.Bool], *array.Array[uint8]:
		return a.Len()
	case *array.Array[float16.Float16]:
		return 2 * a.Len()
	case *array.Array[float64], *array.Array[int64], *array.Array[complex64]:
		return 8 * a.Len()
	case *array.Array[complex128]:
		return 16 * a.Len()
	}
	return 4 * a.Len()
}

// shapeName is such as "2^22×3".
func shapeName(shape []int) string {
	var sizes []string
	for _, size := range shape {
		if size > 1<<15 && bits.OnesCount(uint(size)) == 1 {
			sizes = append(sizes, fmt.Sprint("2^", bits.TrailingZeros(uint(size))))
		} else {
			sizes = append(sizes, fmt.Sprint(size))
		}
	}
	return strings.Join(sizes, "×")
}
