package faults

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
	"github.com/clgo-dev/clgo/tests/driver/spy"
)

// No single wait is long here, as in a service whose requests have deadlines.
func TestAHangThatOnlyABlockingWaitShowsIsNoticed(t *testing.T) {
	if !driver.InChild(t, driver.With("SPY_PRETEND=hang")) {
		return
	}
	q := check.Must(cl.Open())
	if strings.HasPrefix(q.Device().Platform().Name(), "NVIDIA") {
		t.Skip("this driver's polls show a hang")
	}
	check.OK(t, check.Buffer[int32](t, q, 0).Fill(q, 1))
	check.Eventually(t, "the device is lost", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		return errors.Is(q.Wait(ctx), cl.ErrDeviceLost)
	})
}

func TestAnEngineRefusesADeviceThatCutsLoopsShort(t *testing.T) {
	if driver.InChild(t, driver.With("SPY_PRETEND=lazy")) {
		check.Fails(t, check.Err(array.NewEngine(cltest.Open(t).Context())), cl.ErrUnsupported, "gets a loop of 131072 turns wrong")
	}
}

func TestAnEngineTriesAgainAfterACompilerFailsForNoFaultOfTheSource(t *testing.T) {
	const buildFailure = -11
	defer spy.Recover()
	e := check.Own(array.NewEngine(cltest.Open(t).Context()))(t)
	request := func(s *array.Scope) { array.Define[int32]("x", "x + 1").Map(s, 1) }
	spy.Fail("clBuildProgram", 0, 1, buildFailure)
	err := e.Warm(t.Context(), request)
	check.Fails(t, err, cl.ErrBuildProgramFailure)
	check.Equal(t, errors.Is(err, array.ErrArgument), false)
	check.OK(t, e.Warm(t.Context(), request))

	wrong := func(s *array.Scope) { array.Define[float32]("x", "x << 1").Map(s, 1) }
	check.Fails(t, e.Warm(t.Context(), wrong), array.ErrArgument)
	builds := spy.Calls("clBuildProgram")
	check.Fails(t, e.Warm(t.Context(), wrong), array.ErrArgument)
	check.Equal(t, spy.Calls("clBuildProgram"), builds)
}

func TestAHugeFillOfBytesGoesInPieces(t *testing.T) {
	const size = 1<<30 + 5
	q := cltest.Open(t)
	if q.Device().MaxMemAllocSize() < size {
		t.Skip("the device has no buffer of that size")
	}
	b, fills := check.Own(cl.PooledBuffer[uint8](q, size))(t), spy.Calls("clEnqueueFillBuffer")
	check.OK(t, b.Fill(q, 9))
	check.Equal(t, append(arguments("clEnqueueFillBuffer", 4, 5), spy.Calls("clEnqueueFillBuffer")-fills), []int{1 << 30, 5, 2})
	seam := make([]uint8, 7)
	check.OK(t, b.Read(t.Context(), q, size-len(seam), seam))
	check.Equal(t, seam, []uint8{9, 9, 9, 9, 9, 9, 9})
}

func TestADeviceWithItsOwnMemoryMapsWithoutBlocking(t *testing.T) {
	if driver.InChild(t, driver.With("SPY_PRETEND=discrete")) {
		q := cltest.Open(t)
		check.Holds(t, q, check.Buffer[int32](t, q, 1, 2), 1, 2)
		check.Equal(t, arguments("clEnqueueMapBuffer", 2), []int{0})
	}
}
