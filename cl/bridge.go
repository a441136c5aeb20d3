package cl

import (
	"github.com/clgo-dev/clgo/cl/internal/bridge"
	"github.com/clgo-dev/clgo/cl/internal/core"
)

func init() {
	bridge.Label = func(r any, label string) { r.(*Range).label = &label }
	bridge.Thread = core.Thread
	bridge.WithRewrite = func(r bridge.Rewrite) any { return BuildOption(func(o *buildConfig) { o.rewrite = r }) }
	bridge.Retain = func(mem any) (any, error) { return mem.(*MemObject).retain() }
}

func (m *MemObject) retain() (*MemObject, error) {
	id, err := core.Share(m.handle())
	if err != nil {
		return nil, wrap("retain", err)
	}
	kept := new(MemObject).init(m.context, id, m.kind, m.size)
	kept.parent, kept.hostAlignment = m.parent, m.hostAlignment
	return kept, nil
}
