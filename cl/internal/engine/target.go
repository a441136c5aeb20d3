package engine

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// A Target is the traits of a device that decide among an algorithm's strategies.
type Target struct {
	// Serial devices, such as CPUs, get work-groups of one item, which loops over a long run.
	// Others get groups of up to GroupItems that share up to 32 KiB of local memory.
	Serial bool
	// NVIDIA is the compute capability, such as 90, of a device that takes inline PTX and keeps
	// every started group running. It is zero for any other.
	NVIDIA int
	// Release is the first number of the version of NVIDIA's driver, such as 580.
	Release int
	Units   int // compute units
	Float64 bool

	isCPU     bool   // or at least no GPU
	hasGroups bool   // whether the device could run the kernels that are not serial
	isMesa    bool   // whether the driver is Rusticl
	forced    string // the name of a strategy; see Forcing
}

// The names of the strategies that most algorithms have.
const (
	Serial = "serial"
	Groups = "groups"
)

const (
	// GroupItems is the size of a work-group on a device that is not serial.
	GroupItems = 256
	// MaxSerialItems is the largest serial grid. PoCL compiles a kernel a second time for a grid of
	// 65,535 items or more.
	MaxSerialItems = 1 << 15

	serialRun   = 1 << 14
	groupMemory = 32 << 10
)

// TargetOf finds a device's traits.
func TargetOf(d *cl.Device) Target {
	t := Target{
		Units:     max(d.MaxComputeUnits(), 1),
		Float64:   d.DoubleFPConfig() != 0,
		hasGroups: d.MaxWorkGroupSize() >= GroupItems && d.LocalMemSize() >= groupMemory,
	}
	t.isMesa = d.Platform().Name() == "rusticl"
	t.isCPU = d.Type()&cl.DeviceTypeGPU == 0
	t.Serial = t.isCPU || !t.hasGroups
	if strings.HasPrefix(d.Platform().Name(), "NVIDIA") && !t.Serial {
		major, _ := d.GetInfoUint(opencl.CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)
		minor, _ := d.GetInfoUint(opencl.CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)
		if major >= 7 { // the first with the synchronising forms of the warp instructions
			t.NVIDIA = int(10*major + minor)
			release, _, _ := strings.Cut(d.DriverVersion(), ".")
			t.Release, _ = strconv.Atoi(release)
		}
	}
	return t
}

// Forcing is the target on which the strategies of one name run at every size, for tests. Serial
// and Groups also switch all kernels to that form. It reports false if the device cannot run them.
func (t Target) Forcing(name string) (Target, bool) {
	if name == Groups && !t.hasGroups {
		return t, false
	}
	if name == Serial || name == Groups {
		t.Serial, t.NVIDIA = name == Serial, 0
	}
	t.forced = name
	return t, true
}

// accepts refuses a user's expression that the device's compiler would not survive. Mesa's ends the
// process on an integer of 128 bits.
func (t Target) accepts(body string) error {
	if t.isMesa && strings.Contains(body, "long long") {
		return Refuse(cl.ErrUnsupported, "this driver has no long long, which has 128 bits; write ulong, and UL for ULL")
	}
	return nil
}

// Items is the size of a work-group whose items do not cooperate. Kernels have it as ITEMS.
func (t Target) Items() int {
	if t.Serial {
		return 1
	}
	return GroupItems
}

// Run is how many consecutive elements such an item takes. Kernels have it as RUN.
func (t Target) Run() int {
	if t.Serial {
		return serialRun
	}
	return Quad
}

// Room is how many elements of each array a serial work-item may hold in private memory. Kernels have
// it as ROOM. On a CPU, those of a few arrays fit the nearest cache together. A GPU sets that much
// aside for every item that it could run at once, and NVIDIA's refuses some 20 KiB in all.
func (t Target) Room() int {
	if t.isCPU {
		return 1024
	}
	return 64
}

// Quad is the elements of the vectors that GPU kernels load and store. One starts at a multiple of it.
const Quad = 4

// Chunk is the bytes that kernels for tensor cores copy at once, from an aligned address.
const Chunk = 16

// CeilDiv is a / b, rounded up.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// PowerOfTwoFrom is the least that is not below n.
func PowerOfTwoFrom(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// Bit is a bool as a kernel or a macro takes it.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Long8 is up to eight numbers as a kernel takes a long8.
func Long8(numbers ...int) (vector [8]int64) {
	for i, n := range numbers {
		vector[i] = int64(n)
	}
	return vector
}
