//go:build clblast

package interop

import (
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestCLBlastWorksOnAClgoBuffer(t *testing.T) {
	q := cltest.Open(t)
	x, y := check.Buffer[float32](t, q, 1, 2, 3), check.Buffer[float32](t, q, 10, 20, 30)
	event, status := saxpy(lend(t, q), lend(t, x.Mem()), lend(t, y.Mem()), 3, 2)
	check.Equal(t, status, 0)
	check.OK(t, q.Wait(t.Context()))
	check.Equal(t, check.Must(check.Own(q.Context().AdoptEvent(event))(t).Status()), cl.CommandExecStatusComplete)
	check.Holds(t, q, y, 12, 24, 36)
}
