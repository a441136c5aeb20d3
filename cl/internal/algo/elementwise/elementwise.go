// Package elementwise computes a formula for every element, and so also copies, converts and fills.
package elementwise

import (
	"embed"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed *.cl *.h
var files embed.FS

var source = engine.NewSource(files, "map.cl", engine.Constants{"STREAM_TILE": streamTile})

// Program computes a bound formula in type t, and stores it as type out, in any layout.
func Program(t, out dtype.Type, f engine.Formula) engine.Program {
	_, macro := quadsPerItem(out, &f)
	return engine.Program{Source: source, T: t, U: out, Views: 1 + f.Arrays(), Formula: f, Macros: macro}
}

// Map is a new array of type out that holds a formula, computed in type t.
func Map(c *engine.Call, out, t dtype.Type, f engine.Formula, operands ...engine.Operand) engine.View {
	v := c.Alloc(out, c.Shape(operands)...)
	Evaluate(c, v, t, f, operands...)
	return v
}

// MapInto is Evaluate for an array of the user's, which an operand may overlap.
func MapInto(c *engine.Call, out engine.View, t dtype.Type, f engine.Formula, operands ...engine.Operand) {
	if shape := c.Common(c.Shape(operands), out.Shape); !slices.Equal(shape, out.Shape) {
		c.Refuse(engine.ErrShape, "the result %v does not fit dst, %v", shape, out.Shape)
	}
	KeepApart(c, operands, out)
	Evaluate(c, out, t, f, operands...)
}

// KeepApart replaces an operand with a copy if writing an element of out could change any other of its own.
func KeepApart(c *engine.Call, operands []engine.Operand, out engine.View) {
	for i := range operands {
		v := &operands[i].View
		if v.SharesMemory(out) && !(v.Type.Size() == out.Type.Size() && layout.Same(v.Layout, out.Layout)) {
			*v = Apart(c, *v, out)
		}
	}
}

// Evaluate computes a formula in type t, and stores it in out. The operands broadcast to out's
// shape. One that overlaps out must have the same layout.
func Evaluate(c *engine.Call, out engine.View, t dtype.Type, f engine.Formula, operands ...engine.Operand) {
	f = f.Bound(operands)
	kernels, n := c.Build(Program(t, out.Type, f)), out.Len()
	if !c.OK() || n == 0 {
		return
	}
	quads, _ := quadsPerItem(out.Type, &f)
	if !inStep(c, &out, operands) {
		evaluateStrided(c, kernels.Kernel("map_strided"), quads, out, c.Layouts(out.Layout, operands), operands)
		return
	}
	var room [12]any
	args := append(room[:0], n, out.Offset)
	for i := range operands {
		if operands[i].Block != nil {
			args = append(args, operands[i].Offset)
		}
	}
	if quads > 1 && !c.Serial {
		n = engine.CeilDiv(n, quads*engine.Quad*engine.GroupItems) * engine.Quad * engine.GroupItems
	}
	c.LaunchRuns(kernels.Kernel("map_packed"), n, engine.AppendInputs(append(args, out.Mem), operands)...)
}

// inStep reports whether element i in the memory of every array goes with element i of the result,
// and whether the device can read them as it likes to.
func inStep(c *engine.Call, out *engine.View, operands []engine.Operand) bool {
	n := out.Len()
	fits := func(v *engine.View) bool { return v.Len() == n && (v.IsPacked() || c.Serial && v.IsDense()) }
	for i := range operands {
		if operands[i].Block != nil && !fits(&operands[i].View) {
			return false
		}
	}
	return fits(out)
}

func evaluateStrided(c *engine.Call, k *engine.Kernel, quads int, out engine.View, layouts []layout.Layout, operands []engine.Operand) {
	if !c.OK() {
		return
	}
	dims := layout.Dims(layouts...)
	if wide := slices.IndexFunc(dims, engine.TooWide); wide >= 0 && c.Serial { // such an axis is short
		for i := range dims[wide].Size {
			evaluateStrided(c, k, quads, out, indexAll(c, layouts, len(dims)-1-wide, i), operands)
		}
		return
	}
	inResultOrder := layout.Sort(dims, func(d layout.Dim) int { return d.Distance(0, 1) })
	dims = engine.AtLeastOne(layout.Merge(inResultOrder), len(layouts))

	if c.Serial {
		launchSerial(c, k, dims, layouts, out, operands)
	} else {
		launchGroups(c, k, quads, dims, layouts, out, operands)
	}
}

func indexAll(c *engine.Call, layouts []layout.Layout, axis, i int) (parts []layout.Layout) {
	for _, l := range layouts {
		parts = append(parts, c.Index(engine.View{Layout: l}, axis, i).Layout)
	}
	return parts
}
