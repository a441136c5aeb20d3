package engine

// How the packages beside array reach the insides of its types. Package array sets these.
var (
	// EngineOf is the state of an *array.Engine.
	EngineOf func(engine any) *Engine
	// ScopeOf is the state of an *array.Scope.
	ScopeOf func(scope any) *Scope
	// ViewOf is what [Call.Param] takes, for an *array.Array of any type. It may be a nil one.
	ViewOf func(array any) (View, error)
	// SetArray makes a zero *array.Array hold a view, or the reason why there is none.
	SetArray func(array any, v View, err error)
)
