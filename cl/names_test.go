package cl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
	"github.com/clgo-dev/clgo/internal/check"
)

// The last of each kind shows that none before it is missing.
func TestConstantsPrintTheirNames(t *testing.T) {
	check.Equal(t, strings.Fields(fmt.Sprintln(
		cl.SVMCoarseGrainBuffer|cl.SVMAtomics, cl.AtomicScopeAllDevices, cl.DeviceQueueReplaceableDefault,
		cl.AffinityNextPartitionable, cl.ArgAccessNone, cl.ProgramAdopted, cl.BuildStatusSuccess, cl.BuildStatusError,
		cl.BinaryTypeExecutable, cl.BinaryType(3), cl.AddressingMirroredRepeat, cl.FilterLinear,
		cl.PartitionByAffinityDomain, cl.GLObjectTextureBuffer, cl.CommandType(opencl.CL_COMMAND_SVM_MIGRATE_MEM), cl.CommandTypeSVMMigrateMem,
	)), strings.Fields(`CoarseGrainBuffer|Atomics ScopeAllDevices ReplaceableDefault
		NextPartitionable None Adopted Success Error
		Executable Unknown(0x3) MirroredRepeat Linear
		ByAffinityDomain TextureBuffer SVMMigrateMem SVMMigrateMem`))
}
