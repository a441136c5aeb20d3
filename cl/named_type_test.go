package cl_test

import (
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
