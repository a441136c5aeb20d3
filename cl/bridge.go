package cl

import (
	"github.com/clgo-dev/clgo/cl/internal/bridge"
	"github.com/clgo-dev/clgo/cl/internal/core"
)

func init() {
	bridge.Label = func(r any, label string) { r.(*Range).label = &label }
	bridge.Thread = core.Thread
}
