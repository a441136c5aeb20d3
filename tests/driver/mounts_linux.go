package driver

import (
	"os"
	"syscall"
	"testing"
)

// InChildWithOwnMounts is [InChild] for a child that may mount file systems, which only it sees.
func InChildWithOwnMounts(t *testing.T, env func() []string) bool {
	t.Helper()
	return inChild(t, env, &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	})
}
