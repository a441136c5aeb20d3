// Package driver chooses the OpenCL drivers that a child process sees. Drivers are loaded once in a
// process, so a test that needs other ones runs again in a child.
package driver

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

//go:embed null/null.cpp
var nullSource string

// InstallNull compiles the driver that does nothing into dir, which it makes a folder of ICD files
// for OCL_ICD_VENDORS.
func InstallNull(dir string) error {
	library := filepath.Join(dir, "libnull.so")
	compiler := exec.Command(cmp.Or(os.Getenv("CXX"), "c++"), "-std=c++17", "-O2", "-static-libstdc++", "-shared", "-fPIC", "-o", library, "-x", "c++", "-")
	compiler.Stdin = strings.NewReader(nullSource)
	if output, err := compiler.CombinedOutput(); err != nil {
		return fmt.Errorf("compile the null driver: %w\n%s", err, output)
	}
	return os.WriteFile(filepath.Join(dir, "a-null.icd"), []byte(library+"\n"), 0o666)
}

const childVariable = "CLGO_TEST_CHILD"

// InChild reports whether this process is the child that runs the test. If it is not, InChild runs
// the test in one, with the variables that env returns, and fails the test if that fails.
func InChild(t *testing.T, env func() []string) bool {
	t.Helper()
	return inChild(t, env, nil)
}

func inChild(t *testing.T, env func() []string, attributes *syscall.SysProcAttr) bool {
	t.Helper()
	if os.Getenv(childVariable) == t.Name() {
		return true
	}
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	command := []string{os.Args[0], "-test.run=" + pattern, "-test.v", "-test.timeout=8m"}
	if emulator() == QEMU { // the kernel cannot start this program by itself
		command = append([]string{QEMU}, command...)
	}
	child := exec.CommandContext(t.Context(), command[0], command[1:]...)
	child.Env = append(os.Environ(), childVariable+"="+t.Name())
	if env != nil {
		child.Env = append(child.Env, env()...)
	}
	child.SysProcAttr = attributes
	output, err := child.CombinedOutput()
	switch {
	case attributes != nil && child.Process == nil:
		t.Skip("the system does not allow such a process: ", err)
	case err == nil && strings.Contains(string(output), "--- SKIP: "+t.Name()+" "):
		t.Skipf("%s", output)
	case err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+" "):
		t.Fatalf("in a child process: %v\n%s", err, output)
	}
	t.Logf("%s", output)
	return false
}

// With is the env of InChild for fixed variables.
func With(variables ...string) func() []string { return func() []string { return variables } }
