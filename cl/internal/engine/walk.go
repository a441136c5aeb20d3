package engine

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// MaxAxes is how many axes a kernel can walk, once those that can be merged have been.
const MaxAxes = 8

// MaxWideViews is how many views can have strides of 64 bits, within the 1,024 bytes of arguments
// that OpenCL promises. With more, they have 32.
const MaxWideViews = 9

// defineWalk makes the macros of headers/walk.h.
func defineWalk(m *macros, views int) {
	if views == 0 {
		return
	}
	var each []string
	for view := range views {
		each = append(each, fmt.Sprintf("X(%d)", view))
	}
	m.define("MAX_AXES", MaxAxes)
	m.define("VIEWS", views)
	m.define("EACH_VIEW(X)", strings.Join(each, " "))
	if views <= MaxWideViews {
		m.define("STRIDES", "long8")
	} else {
		m.define("STRIDES", "int8")
	}
}

// TooWide reports whether a kernel cannot take the strides of d, from one quad to the next. That
// needs many views, and one of them with neighbours that lie 2^29 elements apart.
func TooWide(d layout.Dim) bool {
	wide := func(stride int) bool { return stride > math.MaxInt32/Quad || stride < math.MinInt32/Quad }
	return d.Size > 1 && len(d.Strides) > MaxWideViews && slices.ContainsFunc(d.Strides, wide)
}

// AtLeastOne gives a loop without axes one of size 1, since kernels look at the innermost.
func AtLeastOne(dims []layout.Dim, views int) []layout.Dim {
	if len(dims) > 0 {
		return dims
	}
	return []layout.Dim{{Size: 1, Strides: make([]int, views)}}
}

func (c *Call) canWalk(dims []layout.Dim, shape []int) bool {
	if len(dims) > MaxAxes {
		c.Refuse(ErrShape, "a view of %v has %d axes that cannot be merged, and the limit is %d", shape, len(dims), MaxAxes)
	}
	return c.OK()
}

// AppendWalk adds the arguments for WALK_PARAMETERS: a loop over dims, from the layouts' offsets.
func (c *Call) AppendWalk(args []any, dims []layout.Dim, layouts ...layout.Layout) []any {
	if !c.canWalk(dims, layouts[0].Shape) {
		return args
	}
	var sizes [MaxAxes]int64
	for axis, d := range dims {
		sizes[axis] = int64(d.Size)
	}
	args = append(args, sizes)
	for view := range layouts {
		if len(layouts) <= MaxWideViews {
			args = append(args, stridesOf[int64](dims, view))
		} else {
			args = append(args, stridesOf[int32](dims, view))
		}
	}
	for _, l := range layouts {
		args = append(args, l.Offset)
	}
	return append(args, len(dims))
}

func stridesOf[T int32 | int64](dims []layout.Dim, view int) (strides [MaxAxes]T) {
	for axis, d := range dims {
		strides[axis] = T(d.Strides[view])
	}
	return strides
}
