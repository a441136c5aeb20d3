package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/sparse"
)

// A pattern is a square matrix in CSR form. The columns of each row rise.
type pattern struct {
	name            string
	offsets, column []int32
	values          []float32
}

func (p pattern) size() int { return len(p.offsets) - 1 }

func matrixOf[T float32 | float64](e *array.Engine, p pattern) *sparse.Matrix[T] {
	values := make([]T, len(p.values))
	for i, value := range p.values {
		values[i] = T(value)
	}
	return must(sparse.FromCSR(ctx, e, p.size(), p.size(), p.offsets, p.column, values))
}

// write makes the file that peers.py reads: the offsets, the columns and the values.
func (p pattern) write(path string) {
	file := must(os.Create(path))
	must(file.Write(rawBytes(p.offsets)))
	must(file.Write(rawBytes(p.column)))
	must(file.Write(rawBytes(p.values)))
	check(file.Close())
}

func rawBytes[T int32 | float32](list []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), 4*len(list))
}

func evenRows(power, length int) pattern {
	return randomColumns(fmt.Sprintf("2^%d rows of %d", power, length), slices.Repeat([]int{length}, 1<<power))
}

// powerLawRows has lengths from a Pareto distribution. Half are up to 5, and their mean is about 14.
func powerLawRows(power int) pattern {
	random := rand.New(rand.NewPCG(3, 4))
	lengths := make([]int, 1<<power)
	for i := range lengths {
		lengths[i] = int(min(3*math.Exp(random.ExpFloat64()/1.25), float64(len(lengths)/4)))
	}
	return randomColumns(fmt.Sprintf("2^%d power-law rows", power), lengths)
}

func oneFullRow(power int) pattern {
	lengths := make([]int, 1<<power)
	lengths[len(lengths)/2] = len(lengths)
	return randomColumns(fmt.Sprintf("one full row among 2^%d empty", power), lengths)
}

// randomColumns has rows of some lengths, with columns from all over the matrix.
func randomColumns(name string, lengths []int) pattern {
	p := pattern{name: name, offsets: make([]int32, len(lengths)+1)}
	for i, length := range lengths {
		p.offsets[i+1] = p.offsets[i] + int32(length)
	}
	entries := p.offsets[p.size()]
	p.column, p.values = make([]int32, 0, entries), make([]float32, 0, entries)
	random := rand.New(rand.NewPCG(1, 2))
	var places []float64
	for _, length := range lengths {
		// Exponential gaps give uniform places that need no sorting.
		places = append(places[:0], random.ExpFloat64())
		for i := range length {
			places = append(places, places[i]+random.ExpFloat64())
		}
		scale := float64(p.size()-length) / places[length]
		for i, place := range places[:length] {
			p.column = append(p.column, int32(place*scale)+int32(i))
			p.values = append(p.values, random.Float32())
		}
	}
	return p
}

// gridOf is the Laplacian of a square grid, in which each point has up to four neighbours.
func gridOf(side int) pattern {
	p := pattern{name: fmt.Sprintf("a grid of %d²", side), offsets: []int32{0}}
	add := func(exists bool, column int, value float32) {
		if exists {
			p.column, p.values = append(p.column, int32(column)), append(p.values, value)
		}
	}
	for i := range side * side {
		add(i >= side, i-side, -1)
		add(i%side > 0, i-1, -1)
		add(true, i, 4)
		add(i%side < side-1, i+1, -1)
		add(i+side < side*side, i+side, -1)
		p.offsets = append(p.offsets, int32(len(p.column)))
	}
	return p
}
