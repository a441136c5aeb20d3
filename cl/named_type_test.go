package cl_test

import (
	"fmt"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestATypedefIsCheckedAsWhatItStandsFor(t *testing.T) {
	const source = `
		#ifdef WHOLE
		typedef int real; typedef int2 pair;
		#else
		#define double float
		typedef double real; typedef float2 pair;
		#endif
		enum sign { plus, minus };
		kernel void k(global real *x, real a, const pair p, enum sign s) { *x = (s == minus ? -*x : *x) * a + p.y; }`
	for _, cache := range []cl.OpenOption{nil, cl.WithCache(t.TempDir(), 1<<30)} {
		q := cltest.Open(t, cache)
		check.Kernel(t, q, source) // so that the next comes from the cache
		k := check.Own(check.Kernel(t, q, source).Clone())(t)
		x, ints, pair := check.Buffer[float32](t, q, 2), check.Buffer[int32](t, q, 2), cl.Vec2[float32]{Y: 1}
		check.OK(t, q.Launch(k, cl.Grid(1), x, 2.5, pair, 1))
		check.OK(t, q.Launch(k, cl.Grid(1), x, 3, pair, int32(0)))
		check.Holds(t, q, x, -11)
		check.Fails(t, q.Launch(k, cl.Grid(1), x, int32(2), pair, 0), cl.ErrInvalidArgValue, "(real a): got int32; pass a float32")
		check.Fails(t, q.Launch(k, cl.Grid(1), ints, 2, pair, 0), cl.ErrInvalidArgValue, "pass a *cl.Buffer[float32]")
		check.Fails(t, q.Launch(k, cl.Grid(1), x, 2, 1.0, 0), cl.ErrInvalidArgValue, "pass a cl.Vec2[float32]")

		k = check.Kernel(t, q, source, cl.WithFlags("-DWHOLE"))
		check.OK(t, q.Launch(k, cl.Grid(1), ints, 3, cl.Vec2[int32]{Y: 1}, 0))
		check.Holds(t, q, ints, 7)
		check.Fails(t, q.Launch(k, cl.Grid(1), ints, 2.5, cl.Vec2[int32]{}, 0), cl.ErrInvalidArgValue, "pass an int32")
	}
}

func TestAStructMustHaveTheDevicesSize(t *testing.T) {
	q := cltest.Open(t)
	k := check.Kernel(t, q, `struct body { float4 at; float mass; };
		kernel void k(global struct body *all, struct body one) { all->mass = one.mass; }`)
	type short struct {
		At   cl.Vec4[float32]
		Mass float32
	}
	type padded struct {
		short
		_ [3]float32
	}
	all, one := check.Buffer(t, q, padded{}), padded{short: short{Mass: 5}}
	check.Fails(t, q.Launch(k, cl.Grid(1), all, short{}), cl.ErrInvalidArgValue, "struct body one", "of 32 bytes")
	check.Fails(t, q.Launch(k, cl.Grid(1), check.Buffer(t, q, short{}), one), cl.ErrInvalidArgValue, "struct body* all", "of 32 bytes")
	check.Fails(t, q.Launch(k, cl.Grid(1), all, struct{ A, B, C, D int }{}), cl.ErrInvalidArgValue, "field A: int has no fixed size")
	check.OK(t, q.Launch(k, cl.Grid(1), all, one))
	check.Holds(t, q, all, one)
	flat := check.Buffer(t, q, make([]float32, 8)...)
	check.OK(t, q.Launch(k, cl.Grid(1), flat, one))
	check.Holds(t, q, flat, 0, 0, 0, 0, 5, 0, 0, 0)
}

func TestTypesThatCannotBeAskedAboutStillBuild(t *testing.T) {
	q := cltest.Open(t)
	check.Own(q.Context().Build(t.Context(), `typedef int unused;`))(t)
	x := check.Buffer[int32](t, q, 0)
	k := check.Kernel(t, q, `struct hidden; kernel void k(global struct hidden *x) { *(global int *)x = 1; }`)
	check.OK(t, q.Launch(k, cl.Grid(1), x))
	check.Holds(t, q, x, 1)
}

func TestARebuildForgetsTheTypes(t *testing.T) {
	q := cltest.Open(t)
	p := check.Own(q.Context().Build(t.Context(), `typedef T t; kernel void k(global t *x) { *x = 1; }`, cl.WithFlags("-DT=float")))(t)
	check.OK(t, p.BuildProgram(nil, "-DT=int"))
	x := check.Buffer[int32](t, q, 0)
	check.OK(t, q.Launch(check.Own(p.CreateKernel("k"))(t), cl.Grid(1), x))
	check.Holds(t, q, x, 1)
}

func TestEveryPointeeWithASizeIsChecked(t *testing.T) {
	q := cltest.Open(t)
	type buffer interface{ Mem() *cl.MemObject }
	bytes, words, floats := check.Buffer[uint8](t, q, 0), check.Buffer[uint32](t, q, 0), check.Buffer[float32](t, q, 0)
	var address buffer = check.Buffer[uint64](t, q, 0)
	if q.Device().AddressBits() == 32 {
		address = words
	}
	rows, wholeRows := check.Buffer(t, q, [5]float32{}), check.Buffer(t, q, [5]int32{})
	cases := []struct {
		declaration string
		good, bad   []buffer
	}{
		{"bool *p", []buffer{bytes, check.Buffer[int8](t, q, 0)}, []buffer{words, floats}},
		{"flag *p", []buffer{bytes}, []buffer{words}},
		{"size_t *p", []buffer{address}, []buffer{bytes, floats}},
		{"count *p", []buffer{address}, []buffer{bytes, floats}},
		{"brief *p", []buffer{check.Buffer[uint16](t, q, 0)}, []buffer{floats}},
		{"float (*p)[5]", []buffer{floats, rows}, []buffer{words, wholeRows, check.Buffer(t, q, [6]float32{})}},
		{"const row *p", []buffer{floats, rows}, []buffer{words, wholeRows}},
		{"row (*p)[2]", []buffer{floats, check.Buffer(t, q, [2][5]float32{})}, []buffer{words}},
		{"struct hidden *p", []buffer{bytes, floats}, nil}, // which must not hide the others
	}
	source := "typedef bool flag; typedef size_t count; typedef half brief; typedef float row[5]; struct hidden;"
	for i, c := range cases {
		source += fmt.Sprintf("\nkernel void k%d(global %s) {}", i, c.declaration)
	}
	p := check.Own(q.Context().Build(t.Context(), source))(t)
	for i, c := range cases {
		t.Run(c.declaration, func(t *testing.T) {
			k := check.Own(p.CreateKernel(fmt.Sprint("k", i)))(t)
			for _, b := range c.good {
				check.OK(t, q.Launch(k, cl.Grid(0), b))
			}
			for _, b := range c.bad {
				check.Fails(t, q.Launch(k, cl.Grid(0), b), cl.ErrInvalidArgValue, "pass a *cl.Buffer[")
			}
		})
	}
	k := check.Kernel(t, q, `kernel void k(global bool *p) {}`) // in source that declares no type
	check.Fails(t, q.Launch(k, cl.Grid(1), words), cl.ErrInvalidArgValue, "pass a *cl.Buffer[uint8]")
}
