package elementwise

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// Rows returns v as a packed matrix whose rows run along some rising axes, copying it if it must.
func Rows(c *engine.Call, v engine.View, axes ...int) engine.View {
	others := engine.OtherAxes(v.Rank(), axes)
	count, length := layout.Product(engine.SizesOf(v.Shape, others)), layout.Product(engine.SizesOf(v.Shape, axes))
	return Pack(c, c.Permute(v, slices.Concat(others, axes))).As(count, length)
}

// FromRows undoes Rows along one axis of a shape, for a matrix whose rows may have another length.
func FromRows(c *engine.Call, rows engine.View, shape []int, axis int) engine.View {
	last := len(shape) - 1
	others := engine.SizesOf(shape, engine.OtherAxes(len(shape), []int{axis}))
	order := slices.Insert(engine.OtherAxes(last, nil), axis, last)
	return Pack(c, c.Permute(rows.As(append(others, rows.Shape[1])...), order))
}
