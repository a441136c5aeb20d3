package driver

import (
	"os"
	"os/exec"
	"runtime"
	"testing"
)

// The emulators of tests/systems/on-system.sh.
const (
	Wine = "wine"
	QEMU = "qemu-aarch64-static"
)

func emulator() string { return os.Getenv("CLGO_TEST_EMULATOR") }

// SkipUnder skips a test that needs something which an emulator lacks.
func SkipUnder(t *testing.T, name, lacks string) {
	t.Helper()
	if emulator() == name {
		t.Skipf("%s lacks %s", name, lacks)
	}
}

// NeedsLinux skips a test elsewhere.
func NeedsLinux(t *testing.T, what string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skipf("it needs Linux for %s", what)
	}
}

// NeedsProgram skips a test on a machine that lacks a program.
func NeedsProgram(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skip(err)
	}
}
