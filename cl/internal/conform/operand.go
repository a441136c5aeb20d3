package conform

import (
	"fmt"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

// A vector is memory on the device, with a copy on the host of what it should hold.
type vector[T array.Value] struct {
	name  string
	want  []T // of complex numbers, the two parts of each in turn
	agree agreement[T]
	view  func(steps []step) *array.Array[T]
	read  func() ([]T, error)
}

// An operand is a view of a vector, on the device and in plain Go.
type operand[T array.Value] struct {
	model
	array  *array.Array[T]
	data   []T // the elements before the operation, in row-major order
	vector *vector[T]
}

// broadcastTo is the operand's elements, repeated to fill a shape.
func (o operand[T]) broadcastTo(shape []int) []T {
	return elementsAt(o.data, dense(o.shape...).broadcast(shape).at)
}

// shouldBecome says what an operation has left in its destination. The end of the trial checks it.
func (o operand[T]) shouldBecome(data []T, agree agreement[T]) {
	for i, position := range o.at {
		o.vector.want[position] = data[i]
	}
	o.vector.agree = agree
}

// input is a random view with a given shape, of random elements.
func input[T array.Value](t *trial, name string, shape []int, d draw[T]) operand[T] {
	options := chainOptions{ofParts: wantsParts[T](t)}
	c, m := t.chainTo(shape, options)
	v := upload(t, d.take(t.vectorLength(options, c)), options)
	return v.operand(t, name, c, m)
}

// given is a random, writable view with given elements. The memory around them holds any bits.
func given[T array.Value](t *trial, name string, shape []int, data []T) operand[T] {
	options := chainOptions{writable: true, ofParts: wantsParts[T](t)}
	c, m := t.chainTo(shape, options)
	memory := anyBits[T](t).take(t.vectorLength(options, c))
	for i, position := range m.at {
		memory[position] = data[i]
	}
	return upload(t, memory, options).operand(t, name, c, m)
}

// givenIndices is given for a list of positions.
func givenIndices[I int32 | int64](t *trial, name string, shape, list []int) *array.Array[I] {
	return given(t, name, shape, asIndices[I](list)).array
}

func asIndices[I int32 | int64](list []int) []I {
	return generate(len(list), func(i int) I { return I(list[i]) })
}

// destination is a random, writable view, and inputs of the other shapes. About half of the inputs are
// views of the destination's own vector.
func destination[T array.Value](t *trial, d draw[T], shape []int, inputShapes ...[]int) (operand[T], []operand[T]) {
	options := chainOptions{writable: true, ofParts: wantsParts[T](t)}
	own, ownModel := t.chainTo(shape, options)
	chains := make([]chain, len(inputShapes))
	models := make([]model, len(inputShapes))
	overlaps := generate(len(inputShapes), func(int) bool { return t.oneIn(2) })
	for i, inputShape := range inputShapes {
		switch {
		case !overlaps[i]:
		case slices.Equal(inputShape, shape) && t.oneIn(2):
			// The destination itself, or the same a little to one side.
			chains[i] = own
			chains[i].offset = max(own.offset+choose(t, -1, 0, 0, 1, 4), 0)
			models[i], _ = chains[i].model()
		default:
			chains[i], models[i] = t.chainTo(inputShape, chainOptions{ofParts: options.ofParts})
		}
	}

	v := upload(t, d.take(t.vectorLength(options, append(chains, own)...)), options)
	dst := v.operand(t, "dst", own, ownModel)
	return dst, generate(len(inputShapes), func(i int) operand[T] {
		name := fmt.Sprint("input ", i+1)
		if overlaps[i] {
			return v.operand(t, name, chains[i], models[i])
		}
		return input(t, name, inputShapes[i], d)
	})
}

// wantsParts decides whether floats will be the parts of complex numbers.
func wantsParts[T array.Value](t *trial) bool {
	name := typeOf[T]().name
	return (name == "float32" || name == "float64") && t.oneIn(6)
}

// vectorLength is enough elements for the chains, and often a few that none of them reaches.
func (t *trial) vectorLength(options chainOptions, chains ...chain) int {
	n := 0
	for _, c := range chains {
		n = max(n, c.end())
	}
	n += choose(t, 0, 1, 5)
	if options.ofParts {
		return 2 * n
	}
	return n
}

// upload makes a vector, and has the end of the trial check all of it.
func upload[T array.Value](t *trial, data []T, options chainOptions) *vector[T] {
	v := &vector[T]{want: data, agree: sameBits[T]}
	if options.ofParts {
		switch v := any(v).(type) {
		case *vector[float32]:
			uploadParts[float32, complex64](t, v)
		case *vector[float64]:
			uploadParts[float64, complex128](t, v)
		}
	} else {
		a := array.From(t.s, data)
		v.name = t.vectorName(typeOf[T](), len(data))
		v.view = func(steps []step) *array.Array[T] { return onArray(a, steps) }
		v.read = func() ([]T, error) { return a.Read(t.s) }
	}
	t.vectors = append(t.vectors, func() {
		got, err := v.read()
		if t.ok(err) {
			compare(t, "afterwards, "+v.name, []int{len(v.want)}, got, v.want, v.agree)
		}
	})
	return v
}

func uploadParts[F float32 | float64, C complex64 | complex128](t *trial, v *vector[F]) {
	z := array.From(t.s, reinterpret[C](v.want))
	v.name = t.vectorName(typeOf[C](), len(v.want)/2)
	v.view = func(steps []step) *array.Array[F] {
		i := slices.IndexFunc(steps, step.isPart)
		part := array.Real[F, C]
		if steps[i].name == "Imag" {
			part = array.Imag[F, C]
		}
		return onArray(part(onArray(z, steps[:i])), steps[i+1:])
	}
	v.read = func() ([]F, error) {
		data, err := z.Read(t.s)
		return reinterpret[F](data), err
	}
}

// vectorName names the next vector of the trial.
func (t *trial) vectorName(element elementType, length int) string {
	return fmt.Sprintf("vector %d (%d of %s)", len(t.vectors)+1, length, element.name)
}

func (v *vector[T]) operand(t *trial, name string, c chain, m model) operand[T] {
	t.notef("%s = %s . %v", name, v.name, c)
	return operand[T]{m, v.view(c.allSteps()), elementsAt(v.want, m.at), v}
}
