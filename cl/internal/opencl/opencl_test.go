package opencl

import (
	_ "embed"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

//go:embed opencl.go
var source string

func TestTheNumbersAreThoseOfTheHeaders(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("there is no C compiler")
	}
	code := "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl_ext.h>\n#include <CL/cl_gl.h>\n"
	constants := regexp.MustCompile(`(CL_\w+) += (\w+)`).FindAllStringSubmatch(source, -1)
	if len(constants) != strings.Count(source, "\tCL_") {
		t.Fatalf("only %d constants were read", len(constants))
	}
	for _, m := range constants {
		code += fmt.Sprintf("_Static_assert(%s == %s, %[1]q);\n", m[1], m[2])
	}
	compiler := exec.Command("cc", "-fsyntax-only", "-x", "c", "-")
	compiler.Stdin = strings.NewReader(code)
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
