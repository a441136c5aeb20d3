package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/sparse"
)

func init() { suites["sparse"] = benchSparse }

// A sparseBench times matrices beside cuSPARSE, through PyTorch, or beside SciPy.
type sparseBench struct {
	engine *array.Engine
	s      *array.Scope
	folder string // for the files from which the peer reads the same matrices
}

func benchSparse(d *cl.Device) {
	q := must(d.Open())
	defer q.Release()
	b := sparseBench{engine: must(array.NewEngine(q.Context())), folder: must(os.MkdirTemp("", "sparse"))}
	defer os.RemoveAll(b.folder)
	defer b.engine.Release()
	b.s = must(b.engine.Begin(ctx))
	defer b.s.End()

	power := 20
	if onGPU {
		power = 22
	}
	even, fewer, grid := evenRows(power, 16), evenRows(power-2, 16), gridOf(1<<(power/2))
	benchProducts[float32](b, even, 1)
	benchProducts[float32](b, powerLawRows(power), 1)
	benchProducts[float32](b, grid, 1)
	benchProducts[float32](b, evenRows(power, 1), 1)
	benchProducts[float32](b, oneFullRow(power), 1, 8)
	benchProducts[float32](b, fewer, 3, 8, 64)
	benchProducts[float32](b, powerLawRows(power-4), 64)
	benchProducts[float32](b, evenRows(13, 16), 1, 1000)
	if d.DoubleFPConfig() != 0 {
		benchProducts[float64](b, fewer, 1, 8)
		benchProducts[float64](b, grid, 1)
	}
	b.solve(grid)
	b.solve(gridOf(128))
	if !onGPU {
		b.fromTriplets(even)
	}
}

// benchProducts times a matrix with dense ones of some widths. A width of 1 is a vector.
func benchProducts[T float32 | float64](b sparseBench, p pattern, widths ...int) {
	m := matrixOf[T](b.engine, p)
	defer m.Release()
	for _, width := range widths {
		x, what := array.Uniform[T](b.s, array.Seed{Key: 1}, p.size(), width), fmt.Sprint(width, " columns")
		if width == 1 {
			x, what = x.Reshape(-1), "a vector"
		}
		seconds := timeOperation(b.s, func() releaser { return m.Mul(b.s, x) })
		x.Release()
		b.report(fmt.Sprintf("Sparse %T, %s, times %s", T(0), p.name, what), seconds, p, fmt.Sprintf("product-%T", T(0)), width)
	}
}

func (b sparseBench) solve(p pattern) {
	const iterations = 50
	a, right := matrixOf[float32](b.engine, p), array.Uniform[float32](b.s, array.Seed{Key: 1}, p.size())
	defer a.Release()
	defer right.Release()
	seconds := timeOperation(b.s, func() releaser {
		solution, err := sparse.ConjugateGradients(b.s, a, right, 0, iterations)
		if !errors.Is(err, sparse.ErrNotConverged) || solution.Iterations != iterations {
			check(fmt.Errorf("conjugate gradients stopped after %d iterations: %w", solution.Iterations, err))
		}
		return solution.X
	})
	b.report(fmt.Sprintf("%d iterations of conjugate gradients, %s", iterations, p.name), seconds, p, "solve-float32", iterations)
}

func (b sparseBench) fromTriplets(p pattern) {
	n := len(p.column)
	row, column, values := make([]int32, n), make([]int32, n), make([]float32, n)
	places := rand.New(rand.NewPCG(1, 2)).Perm(n)
	for i := range p.size() {
		for entry := p.offsets[i]; entry < p.offsets[i+1]; entry++ {
			to := places[entry]
			row[to], column[to], values[to] = int32(i), p.column[entry], p.values[entry]
		}
	}
	seconds := medians(3, func() { must(sparse.FromTriplets(ctx, b.engine, p.size(), p.size(), row, column, values)).Release() })[0]
	b.report("FromTriplets in random order, "+p.name, seconds, p, "triplets-float32", 0)
}

// report has the peer do the same work with the same matrix.
func (b sparseBench) report(work string, seconds float64, p pattern, name string, size int) {
	interpreter, library := cmp.Or(*numpyPython, *python), "SciPy"
	if onGPU {
		interpreter, library = *python, "cuSPARSE"
	}
	file := filepath.Join(b.folder, p.name)
	if _, err := os.Stat(file); err != nil {
		p.write(file)
	}
	peerSeconds, ok := askPeer(interpreter, request{Library: library, Work: name, Sizes: []int{p.size(), size}, File: file})
	if !ok {
		reportAlone(work, seconds, asTime)
		return
	}
	report(work, seconds, library, peerSeconds, asTime)
}
