package cl_test

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestTheProgramCache(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	build := func(dir string, sources map[string]string, want int32, origin cl.ProgramOrigin) {
		t.Helper()
		q := cltest.Open(t, cl.WithCache(dir, 1<<30))
		got, k := answer(t, q, files(sources))
		check.Equal(t, []any{got, k.Program().Origin()}, []any{want, origin})
		check.Fails(t, q.Launch(k, cl.Grid(1), check.Buffer[float32](t, q, 0)), cl.ErrInvalidArgValue, "global int* out")
	}
	build(dir, project, 42, cl.ProgramFromSource)
	build(dir, project, 42, cl.ProgramFromBinary)

	entry := check.Must(filepath.Glob(filepath.Join(dir, "*")))[0]
	check.OK(t, os.Truncate(entry, check.Must(os.Stat(entry)).Size()/2))
	build(dir, project, 42, cl.ProgramFromSource)
	build(dir, project, 42, cl.ProgramFromBinary)

	edited := maps.Clone(project)
	edited["mes données/near.h"] = "#define NEAR 4"
	build(dir, edited, 10, cl.ProgramFromSource)
	build(filepath.Join(entry, "under a file"), project, 42, cl.ProgramFromSource)
}

const described = `#warning mind the gap
typedef float real;
#ifndef ADDED
#define ADDED 0
#endif
kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void k(global const float *restrict x, global real *y, float a, real b, local int *l) { *y = *x * a + b + ADDED; }`

// describe uses a program of that source, and returns all that it says of itself.
func describe(t *testing.T, q *cl.CommandQueue, p *cl.Program) []any {
	t.Helper()
	k := check.Must(p.CreateKernel("k"))
	defer k.Release()
	x, y := check.Buffer[float32](t, q, 2), check.Buffer[float32](t, q, 0)
	one := cl.Grid(1).Group(1)
	check.OK(t, q.Launch(k, one, x, y, 2.5, 0.25, cl.Local[int32](1)))
	check.Holds(t, q, y, 5.25)
	check.Fails(t, q.Launch(k, one, x, y, int32(3), 0.25, cl.Local[int32](1)), cl.ErrInvalidArgValue, "(float a): got int32")
	check.Fails(t, q.Launch(k, one, x, y, 2.5, int32(3), cl.Local[int32](1)), cl.ErrInvalidArgValue, "(real b): got int32")
	return []any{
		check.Must(k.ArgInfo(0)), check.Must(k.ArgInfo(4)), check.Must(k.ArgName(3)), check.Must(k.CompileWorkGroupSize(nil)),
		check.Must(p.KernelNames()), check.Must(p.Source()), check.Must(k.Attributes()), check.Must(p.BuildLog(nil)),
	}
}

func TestACachedProgramIsLikeAFreshOne(t *testing.T) {
	q := cltest.Open(t, cl.WithCache(t.TempDir(), 1<<30))
	fresh := check.Own(q.Context().Build(t.Context(), described))(t)
	cached := check.Own(q.Context().Build(t.Context(), described))(t)
	check.Equal(t, cached.Origin(), cl.ProgramFromBinary)
	check.Equal(t, describe(t, q, cached), describe(t, q, fresh))

	check.OK(t, cached.BuildProgram(nil, "-DADDED=10"))
	x := check.Buffer[float32](t, q, 2)
	check.OK(t, q.Launch(check.Own(cached.CreateKernel("k"))(t), cl.Grid(1).Group(1), x, x, 1, float32(0), cl.Local[int32](1)))
	check.Holds(t, q, x, 12)
}

// asFormatOne rewrites an entry as the first release wrote it: without notes.
func asFormatOne(entry []byte) []byte {
	const header = 8 + 4 + sha256.Size
	binaries := entry[header+8+binary.LittleEndian.Uint64(entry[header:]) : len(entry)-sha256.Size]
	old := slices.Concat([]byte("clgoprog\x01\x00\x00\x00"), entry[12:header], binaries)
	sum := sha256.Sum256(old)
	return append(old, sum[:]...)
}

func TestAnEntryOfFormatOneOpensAndIsUpgraded(t *testing.T) {
	dir := t.TempDir()
	q := cltest.Open(t, cl.WithCache(dir, 1<<30))
	build := func() *cl.Program { return check.Own(q.Context().Build(t.Context(), described))(t) }
	fresh := build()
	entry := check.Must(filepath.Glob(filepath.Join(dir, "*")))[0]
	check.OK(t, os.WriteFile(entry, asFormatOne(check.Must(os.ReadFile(entry))), 0o666))

	// The binary serves, unless the driver has dropped its argument info.
	loaded := check.Own(q.Context().CreateProgramWithBinary(fresh.Devices(), check.Must(fresh.Binaries())))(t)
	check.OK(t, loaded.BuildProgram(nil, ""))
	keepsInfo := check.Err(check.Own(loaded.CreateKernel("k"))(t).ArgInfo(0)) == nil
	old := build()
	check.Equal(t, old.Origin() == cl.ProgramFromBinary, keepsInfo)
	check.Equal(t, describe(t, q, old)[:6], describe(t, q, fresh)[:6])
	check.Equal(t, check.Must(os.ReadFile(entry))[8], 2)
	check.Equal(t, build().Origin(), cl.ProgramFromBinary)
}
