package array

import (
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/force"
)

// clgo's other packages reach the insides of this one's types through these, and users cannot.
func init() {
	engine.EngineOf = func(e any) *engine.Engine { return e.(*Engine).state() }
	engine.ScopeOf = func(s any) *engine.Scope { return s.(*Scope).state() }
	engine.ViewOf = func(a any) (engine.View, error) { return a.(viewer).view() }
	engine.SetArray = func(a any, v engine.View, err error) { a.(viewer).become(v, err) }
	force.Portable = func(s any) bool { return s.(*Scope).state().Force(engine.Groups) }
}
