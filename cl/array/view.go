package array

import (
	"fmt"
	"path"
	"runtime"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// viewed is a view of a in another layout. One that cannot be made has an error that names the
// method and the line that called it, and fails the scope that uses it.
func viewed[T, From Value](a *Array[From], op string, change func(layout.Layout) (layout.Layout, error)) *Array[T] {
	v, err := a.view()
	if v.Block == nil {
		return &Array[T]{err: err}
	}
	v.Type = typeOf[T]()
	v.Layout, err = change(v.Layout)
	if err != nil {
		_, file, line, _ := runtime.Caller(2)
		return &Array[T]{err: engine.Blame(op, fmt.Errorf("%w (at %s:%d)", err, path.Base(file), line))}
	}
	return &Array[T]{v: v}
}

// Slice is a view of the positions from start up to but not including end along an axis.
//
// Like every view, it shares a's memory, and is valid wherever an array is. A view that cannot be
// made fails the scope that uses it, with an error that names the call that made it.
func (a *Array[T]) Slice(axis, start, end int) *Array[T] {
	return viewed[T](a, "slice", func(l layout.Layout) (layout.Layout, error) { return l.Slice(axis, start, end) })
}

// Rows is [Array.Slice] along the first axis.
func (a *Array[T]) Rows(start, end int) *Array[T] {
	return viewed[T](a, "rows", func(l layout.Layout) (layout.Layout, error) {
		rows, err := l.Slice(0, start, end)
		if err != nil {
			err = engine.Refuse(ErrIndex, "rows %d to %d are out of range for %v", start, end, l.Shape)
		}
		return rows, err
	})
}

// Step is a view of every step-th position along an axis, like NumPy's [::step]. A negative step
// starts from the last, so -1 reverses the axis.
func (a *Array[T]) Step(axis, step int) *Array[T] {
	return viewed[T](a, "step", func(l layout.Layout) (layout.Layout, error) { return l.Step(axis, step) })
}

// Index is a view of position i along an axis, which the view does not have. i is not negative.
func (a *Array[T]) Index(axis, i int) *Array[T] {
	return viewed[T](a, "index", func(l layout.Layout) (layout.Layout, error) { return l.Index(axis, i) })
}

// Permute is a view whose axis i is a's axis axes[i].
func (a *Array[T]) Permute(axes ...int) *Array[T] {
	return viewed[T](a, "permute", func(l layout.Layout) (layout.Layout, error) { return l.Permute(axes) })
}

// T is a view with the last two axes swapped. A vector is its own transpose.
func (a *Array[T]) T() *Array[T] {
	return viewed[T](a, "transpose", func(l layout.Layout) (layout.Layout, error) { return l.Transpose(), nil })
}

// NewAxis is a view with one more axis, of size 1. axis is its number in the view, so -1 puts it last.
func (a *Array[T]) NewAxis(axis int) *Array[T] {
	return viewed[T](a, "new axis", func(l layout.Layout) (layout.Layout, error) { return l.NewAxis(axis) })
}

// Reshape is a view of the same elements in another shape. One size may be -1, for what is left.
//
// It can always split an axis. It cannot join axes that do not follow each other in memory, such as
// those of a transposed matrix: [Copy] such a view first.
func (a *Array[T]) Reshape(shape ...int) *Array[T] {
	return viewed[T](a, "reshape", func(l layout.Layout) (layout.Layout, error) { return l.Reshape(shape) })
}

// Diagonal is a view of the elements of a matrix whose column is their row plus offset. With more axes,
// the last two are the matrices, and become one.
func (a *Array[T]) Diagonal(offset int) *Array[T] {
	return viewed[T](a, "diagonal", func(l layout.Layout) (layout.Layout, error) { return l.Diagonal(offset) })
}

// Broadcast is a read-only view of a larger shape, in which a's axes of size 1 repeat, and so does
// all of a along new leading axes.
func (a *Array[T]) Broadcast(shape ...int) *Array[T] {
	view := viewed[T](a, "broadcast", func(l layout.Layout) (layout.Layout, error) { return l.Broadcast(slices.Clone(shape)) })
	view.v.Repeats = true
	return view
}

// Windows is a read-only view of the windows of size positions that start step apart along an axis.
// That axis counts the windows, and a new last axis runs along each.
func (a *Array[T]) Windows(axis, size, step int) *Array[T] {
	view := viewed[T](a, "windows", func(l layout.Layout) (layout.Layout, error) { return l.Windows(axis, size, step) })
	view.v.Repeats = true
	return view
}

// Real is a view of the real parts of a complex array: Real[float32](z) for complex64, and
// Real[float64](z) for complex128. Writing to it changes z.
func Real[F float32 | float64, C complex64 | complex128](z *Array[C]) *Array[F] {
	return viewed[F](z, "real", part[F, C](0))
}

// Imag is a view of the imaginary parts of a complex array, like [Real].
func Imag[F float32 | float64, C complex64 | complex128](z *Array[C]) *Array[F] {
	return viewed[F](z, "imag", part[F, C](1))
}

func part[F, C Value](which int) func(layout.Layout) (layout.Layout, error) {
	return func(l layout.Layout) (layout.Layout, error) {
		if whole := typeOf[C](); whole.Part() != typeOf[F]() {
			return l, engine.Refuse(ErrArgument, "the parts of %v are %v, not %v", whole, whole.Part(), typeOf[F]())
		}
		return l.Part(which, 2), nil
	}
}
