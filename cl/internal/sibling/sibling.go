// Package sibling starts and ends the operations of the packages beside array: nn, fft and sparse.
package sibling

import (
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// Begin starts an operation. The caller must call its End.
func Begin(s *array.Scope, op string) *engine.Call {
	c := new(engine.Call)
	c.Begin(engine.ScopeOf(s), op, s)
	return c
}

// Input checks that the call may read an *array.Array of any type. Errors know it by its name.
func Input(c *engine.Call, name string, a any) engine.View {
	v, err := engine.ViewOf(a)
	c.Param(name, &v, err)
	return v
}

// TypeOf is T as a value.
func TypeOf[T array.Value]() dtype.Type {
	v, _ := engine.ViewOf((*array.Array[T])(nil)) // even a nil array has its type
	return v.Type
}

// Result hands v to the user, unless the call has failed.
func Result[T array.Value](c *engine.Call, v engine.View) *array.Array[T] {
	a := new(array.Array[T])
	if c.Result(v.Block) {
		engine.SetArray(a, v, nil)
	} else {
		engine.SetArray(a, engine.View{}, c.Err())
	}
	return a
}

// Failed is the result of a call that has failed.
func Failed[T array.Value](c *engine.Call) *array.Array[T] { return Result[T](c, engine.View{}) }
