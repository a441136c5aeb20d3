package cl_test

import (
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

func diagnostics(t *testing.T, err error) []cl.Diagnostic {
	t.Helper()
	var log cl.BuildError
	if !errors.As(err, &log) || len(log.Diagnostics()) == 0 {
		t.Fatalf("got %v; want a BuildError with diagnostics", err)
	}
	return log.Diagnostics()
}

func TestABuildErrorHasTheWholeLogAndPositions(t *testing.T) {
	c := cltest.Open(t).Context()
	_, err := c.Build(t.Context(), "kernel void k() {\n  int a = first;\n\n  int b = second;\n}", cl.WithDefine("N", 1))
	check.Fails(t, err, cl.ErrBuildProgramFailure, "'first'", "'second'")
	all := diagnostics(t, err)
	check.Equal(t, all[0], cl.Diagnostic{
		File: "<source>", Line: 2, Column: 11, Severity: "error", Message: "use of undeclared identifier 'first'",
	})
	check.Equal(t, all[1].Line, 4)
}

func TestAnUnknownKernelListsTheOthers(t *testing.T) {
	p := check.Own(cltest.Open(t).Context().Build(t.Context(), `kernel void first() {} kernel void second() {}`))(t)
	check.Fails(t, check.Err(p.CreateKernel("third")), cl.ErrInvalidKernelName, "third", "first", "second")
	kernels := check.Must(p.CreateKernels())
	check.Equal(t, slices.Sorted(maps.Keys(kernels)), []string{"first", "second"})
	for name, k := range kernels {
		check.Equal(t, k.Name(), name)
		k.Release()
	}
}

func TestNamesOfBuiltInFunctionsStayAsWritten(t *testing.T) {
	q := cltest.Open(t)
	p, err := q.Context().Build(t.Context(), `kernel void step(global int *length) { *length = 3; }`)
	if errors.Is(err, cl.ErrBuildProgramFailure) {
		t.Skip("the compiler reserves the name")
	}
	k, x := check.Own(check.Own(p, err)(t).CreateKernel("step"))(t), check.Buffer[int32](t, q, 0)
	check.Equal(t,
		[]any{check.Must(p.KernelNames()), k.Name(), check.Must(k.ArgName(0)), check.Must(k.ArgInfo(0)).Name},
		[]any{[]string{"step"}, "step", "length", "length"})
	check.OK(t, q.Launch(k, cl.Grid(1), x))
	check.Holds(t, q, x, 3)
}

func TestAKernelWithoutParametersLeavesTheOthersChecked(t *testing.T) {
	q := cltest.Open(t)
	p := check.Own(q.Context().Build(t.Context(), scale+`kernel void nothing() {}
		kernel void wide(global long *x, long a, local long *l) { *l = a; *x = *l; }`))(t)
	doubles(t, q, p)
	x := check.Buffer[int64](t, q, 0)
	check.OK(t, q.Launch(check.Own(p.CreateKernel("wide"))(t), cl.Grid(1), x, int64(5), cl.Local[int64](1)))
	check.Holds(t, q, x, 5)
}

func TestDefinesStayText(t *testing.T) {
	q := cltest.Open(t)
	k := check.Kernel(t, q, `kernel void k(global T *out) { out[0] = A + B + C; out[1] = sizeof(S); }`,
		cl.WithDefine("T", "unsigned int"), cl.WithDefine("A", -2), cl.WithDefine("B", float32(5)), cl.WithDefine("C", true),
		cl.WithDefine("S", `"a -Werror /* b"`), cl.WithFlags("-cl-mad-enable"))
	out := check.Buffer[uint32](t, q, 0, 0)
	check.OK(t, q.Launch(k, cl.Grid(1), out))
	check.Holds(t, q, out, 4, 15)
	for _, bad := range []cl.BuildOption{
		cl.WithDefine("A B", 1), cl.WithDefine("A", "1\n#error"), cl.WithDefine("A", `1 \`), cl.WithDefine("A", "/*"), cl.WithDefine("A", nil),
	} {
		check.Fails(t, check.Err(q.Context().Build(t.Context(), scale, bad)), cl.ErrInvalidValue, "macro")
	}
	check.Fails(t, check.Err(q.Context().Build(t.Context(), scale, cl.WithFlags("-no-such-flag"))), nil, "-no-such-flag")
}

func doubles(t *testing.T, q *cl.CommandQueue, p *cl.Program) *cl.Kernel {
	t.Helper()
	k, x := check.Own(p.CreateKernel("k"))(t), check.Buffer[float32](t, q, 21)
	check.OK(t, q.Launch(k, cl.Grid(1), x, float32(2)))
	check.Holds(t, q, x, 42)
	check.Fails(t, q.Launch(k, cl.Grid(1), int64(1), float32(2)), cl.ErrInvalidArgValue, "argument 0")
	return k
}

func TestAProgramDescribesItselfAndReloadsFromItsBinary(t *testing.T) {
	q := cltest.Open(t)
	c := q.Context()
	p := check.Own(c.CreateProgramWithSource([]string{scale[:9], scale[9:]}))(t)
	check.Equal(t, check.Must(p.BuildStatus(nil)), cl.BuildStatusNone)
	check.Fails(t, check.Err(p.CreateKernel("k")), cl.ErrInvalidProgramExecutable)
	check.OK(t, p.BuildProgram(c.Devices(), "-cl-mad-enable"))
	check.Equal(t,
		[]any{p.Origin(), check.Must(p.Source()), check.Must(p.BuildStatus(nil)), check.Must(p.BuildOptions(nil)), check.Must(p.KernelNames())},
		[]any{cl.ProgramFromSource, scale, cl.BuildStatusSuccess, "-cl-mad-enable", []string{"k"}})
	if has, err := p.HasGlobalConstructors(); !errors.Is(err, cl.ErrInvalidValue) { // a refusal
		check.Equal(t, []any{has, err}, []any{false, nil})
	}
	loaded := check.Own(c.CreateProgramWithBinary(c.Devices(), check.Must(p.Binaries())))(t)
	check.OK(t, loaded.BuildProgram(nil, ""))
	check.Equal(t, loaded.Origin(), cl.ProgramFromBinary)
	doubles(t, q, loaded)

	check.OK(t, q.Device().Platform().UnloadCompiler())
	doubles(t, q, check.Own(c.Build(t.Context(), scale))(t))
}

func TestCompileAndLink(t *testing.T) {
	driver.SkipUnder(t, driver.Wine, "clCompileProgram")
	q := cltest.Open(t)
	c := q.Context()
	compiled := func(source string) *cl.Program {
		p := check.Own(c.CreateProgramWithSource([]string{source}))(t)
		check.OK(t, p.Compile(nil, "", map[string]string{"times.h": "float times(float, float);"}))
		check.Equal(t, check.Must(p.BinaryType(nil)), cl.BinaryTypeCompiledObject)
		return p
	}
	main := compiled("#include \"times.h\"\nkernel void k(global float *x, float a) { *x = times(*x, a); }")
	library := compiled("float times(float a, float b) { return a * b; }")
	library = check.Own(c.LinkProgram(nil, "-create-library", library))(t)
	check.Equal(t, check.Must(library.BinaryType(nil)), cl.BinaryTypeLibrary)
	for _, options := range []string{"", " "} { // with options, PoCL drops the argument info
		doubles(t, q, check.Own(c.LinkProgram(nil, options, main, library))(t))
	}
	if unresolved, err := c.LinkProgram(nil, "", main); err == nil { // Intel's linker lets that pass
		check.Equal(t, q.Device().Platform().Vendor(), "Intel(R) Corporation")
		unresolved.Release()
	} else {
		check.Fails(t, err, cl.ErrLinkProgramFailure)
	}
	raw := check.Own(c.CreateProgramWithSource([]string{"nonsense"}))(t)
	check.Fails(t, check.Err(c.LinkProgram(nil, "", raw)), cl.ErrInvalidOperation, "not been compiled")
	check.Equal(t, diagnostics(t, raw.Compile(nil, "", nil))[0].Line, 1)
	check.Fails(t, raw.Compile(nil, "", map[string]string{"../x.h": ""}), cl.ErrInvalidValue, "relative path")
}

// spirv assembles a module whose kernel k stores specialization constant 3, by default 7, in *out.
func spirv() []byte {
	words := []uint32{0x07230203, 0x00010000, 0, 10, 0}
	for _, instruction := range [][]uint32{
		{17, 4}, {17, 6}, // OpCapability Addresses, Kernel
		{14, 2, 2},       // OpMemoryModel Physical64 OpenCL
		{15, 6, 1, 'k'},  // OpEntryPoint Kernel %1 "k"
		{71, 6, 1, 3},    // OpDecorate %6 SpecId 3
		{19, 2},          // %2 = OpTypeVoid
		{21, 3, 32, 0},   // %3 = OpTypeInt 32
		{32, 4, 5, 3},    // %4 = OpTypePointer CrossWorkgroup %3
		{33, 5, 2, 4},    // %5 = OpTypeFunction %2 %4
		{50, 3, 6, 7},    // %6 = OpSpecConstant %3 7
		{54, 2, 1, 0, 5}, // %1 = OpFunction %2 None %5
		{55, 4, 7},       // %7 = OpFunctionParameter %4
		{248, 8},         // %8 = OpLabel
		{62, 7, 6, 2, 4}, // OpStore %7 %6 Aligned 4
		{253}, {56},      // OpReturn, OpFunctionEnd
	} {
		words = append(append(words, uint32(len(instruction))<<16|instruction[0]), instruction[1:]...)
	}
	return check.Must(binary.Append(nil, binary.NativeEndian, words))
}

func TestSPIRVWithASpecializationConstant(t *testing.T) {
	driver.SkipUnder(t, driver.QEMU, "a way to start PoCL's llvm-spirv")
	q := cltest.Open(t)
	p, err := q.Context().CreateProgramWithIL(spirv())
	check.Supported(t, err)
	defer p.Release()
	check.Equal(t, check.Must(p.IL()), spirv())
	check.OK(t, p.SetSpecializationConstant(3, uint32(42)))
	check.OK(t, p.BuildProgram(nil, ""))
	out := check.Buffer[uint32](t, q, 0)
	check.OK(t, q.Launch(check.Own(p.CreateKernel("k"))(t), cl.Grid(1), out.Mem()))
	check.Holds(t, q, out, 42)
}

func TestACancelledBuildLeaksNothing(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Microsecond)
	defer cancel()
	unique := cl.WithDefine("UNCACHED", time.Now().UnixNano())
	check.Fails(t, check.Err(cltest.Open(t).Context().Build(ctx, scale+"constant long c = UNCACHED;", unique)), context.DeadlineExceeded)
}
