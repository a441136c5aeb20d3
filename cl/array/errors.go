package array

import "github.com/clgo-dev/clgo/cl/internal/engine"

// Errors of this package match one of these, or one of package cl's, with errors.Is.
var (
	// ErrShape means that shapes do not fit each other or the operation, or that an axis does not exist.
	ErrShape = engine.ErrShape
	// ErrIndex means that an index, range or offset is bad, or that int32 indices cannot hold a length.
	ErrIndex = engine.ErrIndex
	// ErrScope means that a scope has ended, or an array is released, read-only or another scope's.
	ErrScope = engine.ErrScope
	// ErrArgument means a bad expression, option, scalar, step or element type.
	ErrArgument = engine.ErrArgument
)
