package transform

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// long transforms lines that take several passes. Those know only complex numbers, so other forms are
// converted before and after.
func (j job) long(c *engine.Call) {
	mark := c.Mark()
	defer c.DropSince(mark)
	padded := paddedLength(j.points)
	if j.from.form != complexes || padded > j.points {
		c.Prepare(pointsProgram(c.Target, j.precision()))
	}

	middle := job{points: j.points, conjugates: j.conjugates, scale: j.scale}
	in, readsDirectly := asComplexes(j.in, j.from.form, j.axis)
	if !readsDirectly {
		in = j.scratch(c, j.points)
		job{points: j.points, from: j.from, conjugates: j.conjugates, scale: 1 + 1i}.between(j.in, in, j.axis).convert(c, j.points)
		middle.conjugates = false
	}
	out, writesDirectly := asComplexes(j.out, j.to.form, j.axis)
	if !writesDirectly {
		out = j.scratch(c, j.points)
		middle.scale = 1 + 1i
	}

	middle = middle.between(in, out, j.axis)
	if padded > j.points {
		middle.bluestein(c, padded)
	} else {
		middle.inParts(c)
	}

	if !writesDirectly {
		count := j.out.Shape[j.axis] >> engine.Bit(j.to.form == pairs)
		job{points: j.points, to: j.to, scale: j.scale}.between(out, j.out, j.axis).convert(c, count)
	}
}

// scratch is a complex array with lines of a length.
func (j job) scratch(c *engine.Call, length int) engine.View {
	return c.Alloc(ComplexOf(j.in.Type), engine.Resized(j.in.Shape, length, j.axis)...)
}

// asComplexes sees the lines of an array as complex numbers, if they lie in memory as such.
func asComplexes(v engine.View, f form, axis int) (engine.View, bool) {
	if f != pairs {
		return v, f == complexes
	}
	strides := v.Strides()
	isAligned := v.Offset%2 == 0 && strides[axis] == 1
	for other := range strides {
		if other != axis {
			isAligned = isAligned && (strides[other]%2 == 0 || v.Shape[other] == 1)
			strides[other] /= 2
		}
	}
	v.Type = ComplexOf(v.Type)
	return v.With(layout.Strided(v.Offset/2, engine.Resized(v.Shape, v.Shape[axis]/2, axis), strides)), isAligned
}

// inParts transforms complex lines with a pass for each factor of their length. The first pass puts
// its results where the later ones can work in place, so this needs no scratch memory.
func (j job) inParts(c *engine.Call) {
	parts := factors(j.points, longestPass(c.Target, j.precision(), true))
	done := 1
	for i, length := range parts {
		pass := j
		pass.points = length
		if i == 0 {
			pass.from.stride *= j.points / length
			pass.lines = slices.Concat(j.lines, j.laterDigits(parts))
		} else {
			pass = pass.between(j.out, j.out, j.axis)
			stride := j.to.stride
			pass.from.stride, pass.to.stride = stride*done, stride*done
			pass.conjugates, pass.circle = false, done*length
			pass.lines = append(pass.lines, dim(done, stride, stride, 1), dim(j.points/pass.circle, stride*pass.circle, stride*pass.circle, 0))
		}
		if i < len(parts)-1 {
			pass.scale = 1 + 1i
		}
		pass.onePass(c)
		done *= length
	}
}

// laterDigits is an axis for each factor but the first. They come in reverse order in the output.
func (j job) laterDigits(parts []int) (dims []layout.Dim) {
	done := parts[0]
	for _, length := range parts[1:] {
		dims = append(dims, dim(length, j.from.stride*(j.points/done/length), j.to.stride*done, 0))
		done *= length
	}
	return dims
}
