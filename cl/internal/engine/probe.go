package engine

import (
	"context"
	"embed"
	"fmt"
	"sync"

	"github.com/clgo-dev/clgo/cl"
)

//go:embed probe.cl
var probeFiles embed.FS

// ProbeProgram is what the first engine on a device runs.
var ProbeProgram = Program{Source: NewSource(probeFiles, "probe.cl", nil)}

// More turns than any limit that a driver is known to have, and under a millisecond's worth.
const probeTurns = 1 << 17

// soundDevices has the root devices that have passed the probe. They last as long as the process.
var soundDevices sync.Map

// probeDevice checks, once for each device, that it computes what a kernel says.
func (e *Engine) probeDevice() error {
	root := e.Device
	for root.ParentDevice() != nil {
		root = root.ParentDevice()
	}
	if _, sound := soundDevices.Load(root); sound {
		return nil
	}
	if err := e.probeLongLoop(); err != nil {
		return err
	}
	soundDevices.Store(root, true)
	return nil
}

func (e *Engine) probeLongLoop() error {
	kernels, err := e.build(ProbeProgram, e.Target)
	if err != nil {
		return err
	}
	k := kernels["long_loop"]
	defer k.Release()
	q, err := e.Context.CreateCommandQueue(e.Device, 0)
	if err != nil {
		return err
	}
	defer q.Release()
	out, err := cl.NewBuffer[uint32](e.Context, 1)
	if err != nil {
		return err
	}
	defer out.Release()
	if err := q.Launch(k.Kernel, cl.Grid(1).Group(1), uint32(probeTurns), out); err != nil {
		return err
	}
	got, err := out.ReadAll(context.Background(), q)
	if err != nil {
		return err
	}

	want := uint32(1)
	for turn := range uint32(probeTurns) {
		want = (want^(want>>15))*3 + turn
	}
	if got[0] != want {
		return fmt.Errorf("%w: %s, with driver %s, gets a loop of %d turns wrong, so its results cannot be trusted; "+
			"update the driver, or pick another device with CLGO_DEVICE", cl.ErrUnsupported, e.Device.Name(), e.Device.DriverVersion(), probeTurns)
	}
	return nil
}
