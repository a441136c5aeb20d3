package array

import (
	"slices"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// Launch runs a kernel of one's own, in order with the scope's operations. It takes what
// [cl.CommandQueue.Launch] does, and arrays. An error fails the scope.
//
// The kernel sees an array as a pointer to its elements in row-major order. A view that does not
// lie so at the start of its memory is copied, and what the kernel writes is copied back, unless the
// view is read-only or the pointer is const. The kernel must not write to a shared array.
func (s *Scope) Launch(k *cl.Kernel, r cl.Range, args ...any) {
	c := s.writingCall("launch")
	defer c.End()
	args = slices.Clone(args)
	var outputs []output
	for i, arg := range args {
		a, isArray := arg.(viewer)
		if !isArray {
			continue
		}
		v := c.Input(a.view())
		passed := elementwise.CopyIf(c, !v.IsDense() || v.Offset != 0, v)
		args[i] = a.typed(passed.Block)
		if !v.Repeats && !v.IsShared() && mayWrite(k, i) {
			outputs = append(outputs, output{view: v, passed: passed})
		}
	}
	for i := range outputs {
		outputs[i].remember(c, outputs)
	}
	c.LaunchRange(k, r, args...)
	for _, o := range outputs {
		o.copyBack(c)
	}
}

func mayWrite(k *cl.Kernel, param int) bool {
	info, err := k.ArgInfo(param)
	return err != nil || !info.Const && info.Address != cl.AddressConstant
}

// An output is an array that a kernel may write to.
type output struct {
	view   engine.View
	passed engine.View // the same, or a copy
	before engine.View // if it is set, only the elements that then differ from it are copied back
}

func (o *output) isCopy() bool { return o.passed.Block != o.view.Block }

// remember keeps the old elements if another output overlaps, whose new ones they must not undo.
func (o *output) remember(c *engine.Call, all []output) {
	for i := range all {
		if other := &all[i]; other != o && o.isCopy() && o.view.MayOverlap(other.view) {
			o.before = elementwise.Copy(c, o.passed)
			return
		}
	}
}

func (o *output) copyBack(c *engine.Call) {
	switch t := o.view.Type.Bits(); {
	case o.before.Block != nil:
		elementwise.Evaluate(c, o.view.Bits(), t.Arithmetic(), engine.Builtin("p0 != p1 ? p0 : p2", t, t, t),
			engine.Operand{View: o.passed.Bits()}, engine.Operand{View: o.before.Bits()}, engine.Operand{View: o.view.Bits()})
	case o.isCopy():
		elementwise.Assign(c, o.view, o.passed)
	}
}
