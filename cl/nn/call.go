package nn

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// begin starts an operation. The caller must call its End.
func begin(s *array.Scope, op string) *engine.Call {
	c := new(engine.Call)
	c.Begin(engine.ScopeOf(s), op, s)
	return c
}

// input checks that the call may read an *array.Array of any type.
func input(c *engine.Call, name string, a any) engine.View {
	v, err := engine.ViewOf(a)
	c.Param(name, &v, err)
	return v
}

// rowsOf is input for the parameter x, whose rows lie along its last axis. It also returns their length.
func rowsOf(c *engine.Call, x any) (v engine.View, length int) {
	v = input(c, "x", x)
	if v.Rank() == 0 {
		c.Refuse(array.ErrShape, "x is a single value, and needs an axis")
		return v, 0
	}
	return v, v.Shape[v.Rank()-1]
}

// optionalVector is input for a vector of a length, or no view if a is nil.
func optionalVector[T array.Float](c *engine.Call, name string, a *array.Array[T], length int) engine.View {
	if a == nil {
		return engine.View{}
	}
	v := input(c, name, a)
	if !slices.Equal(v.Shape, []int{length}) {
		c.Refuse(array.ErrShape, "%s is %v, and must be [%d]", name, v.Shape, length)
	}
	return v
}

// result hands v to the user, unless the call has failed.
func result[T array.Float](c *engine.Call, v engine.View) *array.Array[T] {
	a := new(array.Array[T])
	if c.Result(v.Block) {
		engine.SetArray(a, v, nil)
	} else {
		engine.SetArray(a, engine.View{}, c.Err())
	}
	return a
}

// failed is the result of a call that has failed.
func failed[T array.Float](c *engine.Call) *array.Array[T] { return result[T](c, engine.View{}) }
