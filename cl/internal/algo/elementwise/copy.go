package elementwise

import (
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// CopyProgram moves elements of type t. A strategy that packs or copies arrays declares it.
func CopyProgram(t dtype.Type) engine.Program {
	bits := t.Bits()
	return Program(bits.Arithmetic(), bits, engine.Identity(bits, bits))
}

// FillProgram fills arrays of type t.
func FillProgram(t dtype.Type) engine.Program {
	bits := t.Bits()
	return Program(bits.Arithmetic(), bits, engine.Identity(dtype.None, bits))
}

// Assign converts and broadcasts src into dst, which it does not overlap. Elements of one type keep
// their bits.
func Assign(c *engine.Call, dst, src engine.View) {
	if dst.Type == src.Type {
		dst, src = dst.Bits(), src.Bits()
	}
	Evaluate(c, dst, src.Type.Arithmetic(), engine.Identity(src.Type, src.Type), engine.Operand{View: src})
}

// AssignInto is Assign of one type for an array of the user's, which src may overlap.
func AssignInto(c *engine.Call, dst, src engine.View) {
	bits := dst.Type.Bits()
	MapInto(c, dst.Bits(), bits.Arithmetic(), engine.Identity(bits, bits), engine.Operand{View: src.Bits()})
}

// Convert is a new, dense array with v's elements as type t.
func Convert(c *engine.Call, t dtype.Type, v engine.View) engine.View {
	out := c.Alloc(t, v.Shape...)
	Assign(c, out, v)
	return out
}

// Copy is a new, dense array with v's elements.
func Copy(c *engine.Call, v engine.View) engine.View { return Convert(c, v.Type, v) }

// The job of copying is a view to replace with a copy, or nil. Which it is depends on sizes and offsets.
var copying = engine.Algorithm[dtype.Type, *engine.View]{Name: "copy", Strategies: []engine.Strategy[dtype.Type, *engine.View]{
	{
		Name:     "in place",
		Suits:    func(_ engine.Target, v *engine.View) bool { return v == nil },
		Programs: func(engine.Target, dtype.Type) []engine.Program { return nil },
		Run:      func(*engine.Call, *engine.View) {},
	},
	{
		Name:     "copying",
		Programs: func(_ engine.Target, t dtype.Type) []engine.Program { return []engine.Program{CopyProgram(t)} },
		Run:      func(c *engine.Call, v *engine.View) { *v = Copy(c, *v) },
	},
}}

// CopyIf returns a dense copy of v if that is needed, and else v.
func CopyIf(c *engine.Call, needed bool, v engine.View) engine.View {
	if !needed {
		copying.Run(c, v.Type, nil)
		return v
	}
	copied := v
	copying.Run(c, v.Type, &copied)
	return copied
}

// Apart returns v, or a copy if writing to dst could change it.
func Apart(c *engine.Call, v, dst engine.View) engine.View {
	if !v.SharesMemory(dst) {
		return v
	}
	return c.Broadcast(CopyIf(c, v.MayOverlap(dst), v.With(v.Unbroadcast())), v.Shape)
}

// Pack returns v if it is packed, and else a copy that is.
func Pack(c *engine.Call, v engine.View) engine.View { return CopyIf(c, !v.IsPacked(), v) }

// Reshape returns v in another shape of its length: a view of it, or else of a copy.
func Reshape(c *engine.Call, v engine.View, shape ...int) engine.View {
	if v.IsDense() {
		return CopyIf(c, false, v).As(shape...)
	}
	l, err := v.Reshape(shape)
	v = CopyIf(c, err != nil, v)
	if err != nil {
		return v.As(shape...)
	}
	return v.With(l)
}

// Fill sets every element to some bits: a value of the type v.Type.Bits(), or an int.
func Fill(c *engine.Call, v engine.View, bits any) {
	t := v.Type.Bits()
	Evaluate(c, v.Bits(), t.Arithmetic(), engine.Identity(dtype.None, t), engine.Operand{Scalar: bits})
}

// Zeros is a new array of zeros.
func Zeros(c *engine.Call, t dtype.Type, shape ...int) engine.View {
	v := c.Alloc(t, shape...)
	Fill(c, v, 0)
	return v
}
