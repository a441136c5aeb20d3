package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

// clgo runs the command, and checks its exit code and that its output has the words.
func clgo(t *testing.T, line string, code int, words ...string) string {
	t.Helper()
	var out bytes.Buffer
	if got := run(strings.Fields(line), &out, &out); got != code {
		t.Fatalf("clgo %s: got the exit code %d, want %d\n%s", line, got, code, &out)
	}
	check.Fails(t, errors.New(out.String()), nil, words...)
	return out.String()
}

// inFolder changes to a new folder with these files, given as name and text.
func inFolder(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for pair := range slices.Chunk(files, 2) {
		check.OK(t, errors.Join(os.MkdirAll(filepath.Dir(pair[0]), 0o777), os.WriteFile(pair[0], []byte(pair[1]), 0o666)))
	}
}

func TestHelpAndMisuse(t *testing.T) {
	clgo(t, "-h", 0, "doctor")
	for _, c := range commands {
		clgo(t, c.name+" -h", 0, c.summary)
		clgo(t, c.name+" -nonsense", 2, "-nonsense", "usage")
	}
	for _, line := range []string{"", "dance", "check", "gen a.cl b.cl", "devices extra"} {
		clgo(t, line, 2, "usage")
	}
	clgo(t, "check a.cl -D N", 2, "flags go before the files")
}

func TestDevicesAgreeWithClinfo(t *testing.T) {
	driver.NeedsProgram(t, "clinfo")
	var rows []deviceRow
	check.OK(t, json.Unmarshal([]byte(clgo(t, "devices -json", 0)), &rows))
	for _, r := range rows {
		raw := check.Must(exec.Command("clinfo", "--raw", "-d", r.Index).Output())
		for name, want := range map[string]any{
			"DEVICE_NAME": r.Name, "DRIVER_VERSION": r.Driver, "DEVICE_MAX_COMPUTE_UNITS": r.ComputeUnits, "DEVICE_GLOBAL_MEM_SIZE": r.MemoryBytes,
			"DEVICE_MAX_MEM_ALLOC_SIZE": r.MaxAllocBytes, "DEVICE_LOCAL_MEM_SIZE": r.LocalMemoryBytes, "DEVICE_MAX_WORK_GROUP_SIZE": r.MaxGroupSize,
		} {
			check.Equal(t, string(regexp.MustCompile(`CL_` + name + ` +(.*)`).FindSubmatch(raw)[1]), fmt.Sprint(want))
		}
		t.Setenv("CLGO_DEVICE", r.Index)
		clgo(t, "devices", 0, "*  "+r.Index+"    "+r.Name)
	}
}

func TestDoctorRunsAKernel(t *testing.T) {
	t.Setenv("CLGO_DEVICE", "abacus")
	clgo(t, "doctor", 1, "runs a kernel", `PROBLEM  cl: find device: nothing matches CLGO_DEVICE="abacus"`)
}

func TestDoctorFindsMissingICDsAndLibraries(t *testing.T) {
	if driver.InChild(t, func() []string {
		dir := t.TempDir()
		check.OK(t, os.WriteFile(filepath.Join(dir, "libnvidia-opencl.so.1"), nil, 0o666))
		check.OK(t, os.WriteFile(filepath.Join(dir, "old.icd"), []byte("libgone.so\n"), 0o666))
		return []string{"OCL_ICD_VENDORS=" + dir + "/", "OCL_ICD_FILENAMES=", "LD_LIBRARY_PATH=" + dir}
	}) {
		clgo(t, "doctor", 1, "no OpenCL driver", `old.icd names "libgone.so", which is not installed`, "echo libnvidia-opencl.so.1 > ")
	}
}

func TestADriverThatCannotBeLoadedGivesTheLinkersReason(t *testing.T) {
	if driver.InChild(t, func() []string {
		dir := t.TempDir()
		check.OK(t, os.WriteFile(filepath.Join(dir, "libcut.so"), []byte("\x7fELF"), 0o666))
		check.OK(t, os.WriteFile(filepath.Join(dir, "cut.icd"), []byte(dir+"/libcut.so\n"), 0o666))
		check.OK(t, os.WriteFile(filepath.Join(dir, "other.icd"), []byte("libm.so.6\n"), 0o666))
		return []string{"OCL_ICD_VENDORS=" + dir + "/", "OCL_ICD_FILENAMES="}
	}) {
		reasons := []string{"cut.icd", "cannot be loaded", "file too short", "libm.so.6 is not an OpenCL driver"}
		check.Fails(t, check.Err(cl.Open()), cl.ErrPlatformNotFound, reasons...)
		check.Equal(t, strings.Contains(clgo(t, "doctor", 1, reasons...), "ok "), false)
	}
}

func TestWithoutALoader(t *testing.T) {
	if driver.InChild(t, func() []string {
		dir := t.TempDir()
		check.OK(t, os.WriteFile(filepath.Join(dir, "libOpenCL.so.1"), nil, 0o666))
		return []string{"LD_LIBRARY_PATH=" + dir}
	}) {
		check.Fails(t, check.Err(cl.Open()), cl.ErrPlatformNotFound, "cannot open the OpenCL loader", "install")
		clgo(t, "doctor", 1, "cannot open the OpenCL loader")
	}
}

func TestDoctorKnowsThatPoCLNeedsACacheFolder(t *testing.T) {
	if os.Getenv("POCL_CACHE_DIR") != "/dev/null/cache" && !slices.ContainsFunc(check.Must(cl.Devices()), check.IsPoCL) {
		t.Skip("PoCL is not installed")
	}
	if driver.InChild(t, driver.With("POCL_CACHE_DIR=/dev/null/cache")) {
		clgo(t, "doctor", 1, "POCL_CACHE_DIR")
	}
}

func TestCheckPrintsPositions(t *testing.T) {
	inFolder(t, "good.cl", "kernel void k(global T *x) {}", "sub/bad.cl", "#include \"../inc.h\"", "inc.h", "\nint f() { return y; }")
	check.Equal(t, clgo(t, "check -D T=int good.cl", 0), "")
	clgo(t, "check -D T=int sub/bad.cl absent.cl good.cl", 1, "inc.h:2:18: error: use of undeclared identifier 'y'\n", "absent.cl: error:")
	clgo(t, "check "+check.Must(filepath.Abs("sub/bad.cl")), 1, "inc.h:2:18: error:")
}

func TestGenMapsTypesAndNames(t *testing.T) {
	inFolder(t, "my-ops.cl", `#include "inc/types.h"
		kernel void release(global const uchar4 *type, unsigned int range, local float *q, global void *range_, point p) {}
		kernel void blur_rows(read_only image2d_t map, sampler_t func, constant long *k) {}`,
		"inc/types.h", "typedef struct { float x; } point;", "mine.go", "package mine")
	clgo(t, "gen my-ops.cl", 1, "kernel release: parameter p", "-map 'point=YourType'")
	clgo(t, "gen -o mine.go my-ops.cl", 1, "clgo did not write it")
	clgo(t, "gen -map point=Point -D N=2 my-ops.cl", 0)
	check.Fails(t, errors.New(string(check.Must(os.ReadFile("my-ops_cl.go")))), nil,
		"package mine\n", `//go:embed "inc/types.h" "my-ops.cl"`, `cl.WithDefine("N", "2")`,
		"(k *MyOpsKernels) BlurRows(q *cl.CommandQueue, r cl.Range, map_ *cl.MemObject, func_ *cl.Sampler, k_ *cl.Buffer[int64]) error",
		"Release_(q *cl.CommandQueue, r cl.Range, type_ *cl.Buffer[cl.Vec4[uint8]], range_ uint32, q_ cl.LocalBuffer, range__ *cl.MemObject, p Point) error")
}

func TestGenResolvesWhatItCanAndNamesTheRest(t *testing.T) {
	inFolder(t, "k.cl", `typedef float real; typedef uint2 pair; typedef float row[5]; enum mode { down = -1, up };
		typedef struct { int a; } one; struct two { int b; };
		kernel void plain(real a, global const pair *p, enum mode m, global row *r, global int (*t)[3], global bool *b) {}
		kernel void first(one o) {}
		kernel void second(global struct two *t, one o) {}`)
	clgo(t, "gen k.cl", 1, "-map 'one=YourType'", "-map 'two=YourType'")
	clgo(t, "gen -map one=One -map two=Two -map three=Three k.cl", 1, "-map three=Three is not used")
	clgo(t, "gen -map one k.cl", 2, "needs =GOTYPE")
	clgo(t, "gen -map one=One -map two=Two -map real=Real k.cl", 0)
	check.Fails(t, errors.New(string(check.Must(os.ReadFile("k_cl.go")))), nil,
		"a Real, p *cl.Buffer[cl.Vec2[uint32]], m int32, r_ *cl.Buffer[float32], t *cl.Buffer[int32], b *cl.Buffer[uint8])", "t *cl.Buffer[Two], o One)")
	clgo(t, "gen -map one=One -map two=Two k.cl", 0)
	check.Fails(t, errors.New(string(check.Must(os.ReadFile("k_cl.go")))), nil, "a float32, p")
}

func TestCheckAndGenTakeFlagsAndFollowMacros(t *testing.T) {
	inFolder(t, "pkg/k.cl", "#define H <types.h>\n#include H\nkernel void k(global T *x) { *x = 1; }",
		"pkg/inc/types.h", "#define T KIND", "pkg/README.md", "", "far/types.h", "#define T int")
	clgo(t, "check pkg/k.cl", 1, "pkg/k.cl:2:10: error: 'types.h' file not found")
	clgo(t, "check -I pkg/inc -flags -DKIND=int pkg/k.cl", 0)
	clgo(t, "check -I pkg/inc -flags -DKIND=int -flags -Dx=7 pkg/k.cl", 1, "pkg/k.cl:3:", "error: ")
	clgo(t, "gen -o pkg/k.go -I far pkg/k.cl", 1, "cannot reach the folder far")
	clgo(t, "gen -o pkg/k.go -flags -Ipkg/inc -flags -DKIND=short pkg/k.cl", 0)
	check.Fails(t, errors.New(string(check.Must(os.ReadFile("pkg/k.go")))), nil,
		`//go:embed "inc/types.h" "k.cl"`+"\n", `cl.WithFlags("-I inc -DKIND=short")`, "x *cl.Buffer[int16]")
	t.Chdir("pkg")
	clgo(t, "check -I ../far k.cl", 0)
}

func TestTheExamplesGeneratedCodeIsCurrent(t *testing.T) {
	const example = "../../../examples/generated"
	if _, err := os.Stat(example); err != nil {
		t.Skip("the test runs away from the source tree")
	}
	dir := t.TempDir()
	check.OK(t, os.CopyFS(dir, os.DirFS(example)))
	t.Chdir(dir)
	committed := string(check.Must(os.ReadFile("particles_cl.go")))
	clgo(t, "gen -map particle=Particle particles.cl", 0)
	check.Equal(t, string(check.Must(os.ReadFile("particles_cl.go"))), committed)
}
