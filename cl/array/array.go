package array

import (
	"fmt"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// An Array is an array of T on the device, or a view of one. It belongs to the scope that made it,
// unless it comes from [Share] or [Array.Keep].
type Array[T Value] struct {
	v   engine.View
	err error // why there is no array
}

// A viewer is an *Array[T] of any T, among a call's arguments.
type viewer interface {
	view() (engine.View, error)
	stored() (*engine.View, error)
	typed(*engine.Block) any
	become(engine.View, error)
}

// view is what [engine.Call.Input] takes.
func (a *Array[T]) view() (engine.View, error) {
	v, err := a.stored()
	return *v, err
}

// stored is view without the copy.
func (a *Array[T]) stored() (*engine.View, error) {
	switch {
	case a == nil:
		return &engine.View{Type: typeOf[T]()}, nil
	case a.v.Block == nil:
		return &engine.View{Type: typeOf[T]()}, a.err
	}
	return &a.v, nil
}

// typed is a block as a *cl.Buffer[T].
func (*Array[T]) typed(b *engine.Block) any { return engine.Typed[T](b) }

// become makes a zero Array the result of an operation.
func (a *Array[T]) become(v engine.View, err error) { a.v, a.err = v, err }

// result hands v to the user, unless the call has failed.
func result[T Value](c *engine.Call, v engine.View) *Array[T] {
	if !c.Result(v.Block) {
		return failed[T](c)
	}
	return &Array[T]{v: v}
}

// failed is the result of a call that has failed.
func failed[T Value](c *engine.Call) *Array[T] { return &Array[T]{err: c.Err()} }

// Shape is the size of each axis. A single value, such as a vector's sum, has no axes, and nor has
// the result of an operation that failed.
func (a *Array[T]) Shape() []int {
	v, _ := a.view()
	return slices.Clone(v.Shape)
}

// Size is the size of one axis. It is zero if there is no such axis, as after a failure.
func (a *Array[T]) Size(axis int) int {
	v, _ := a.view()
	axis, err := v.Axis(axis)
	if err != nil {
		return 0
	}
	return v.Shape[axis]
}

// Len is the number of elements, or zero if the operation that made the array failed.
func (a *Array[T]) Len() int {
	if v, _ := a.view(); v.Block != nil {
		return v.Len()
	}
	return 0
}

// String is the element type and the shape, such as "float32[2 3]". It does not wait for the device.
func (a *Array[T]) String() string {
	switch v, err := a.view(); {
	case err != nil:
		return fmt.Sprintf("%v[failed: %v]", v.Type, err)
	case v.Block == nil:
		return fmt.Sprintf("%v[nil]", v.Type)
	default:
		return fmt.Sprintf("%v%v", v.Type, v.Shape)
	}
}

// Release frees the memory that an array and all its views share, whichever of them it is called on.
// Operations that are already queued still see it. An array from [FromBuffer] leaves its buffer be.
func (a *Array[T]) Release() {
	if a != nil && a.v.Block != nil {
		a.v.Release()
	}
}
