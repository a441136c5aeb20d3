package convolve

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed *.cl *.h
var files embed.FS

// The views of the walk over tiles. The last three count positions along an axis, and not memory.
const (
	inX = iota
	inOut
	onAlong
	onAcross
	onImages
	views
)

func directPrograms(t engine.Target, element dtype.Type) []engine.Program {
	return []engine.Program{directProgram(t, element)}
}

func directProgram(t engine.Target, element dtype.Type) engine.Program {
	if t.Serial {
		return engine.Program{Source: serialSource, T: element, Views: views}
	}
	return engine.Program{Source: groupsSource, T: element, Views: views, Resident: resident}
}

// A side is an axis as the kernels see it, with the filter reversed; see tiles.h.
type side struct {
	axis
	stride, tapStride, outStride int

	tile  int // the outputs of a task
	piece int // the taps that it takes at once
}

func (s *side) tiles() int { return engine.CeilDiv(s.Length, s.tile) }

func (s *side) pieces() int { return engine.CeilDiv(s.taps, s.piece) }

// usedTaps is the most that meet x in a tile.
func (s *side) usedTaps() int { return min(s.taps, s.size+s.tile-1) }

// extent is the elements of x that a tile needs for a piece.
func (s *side) extent() int { return s.tile + s.piece - 1 }

// argument is for a launch whose positions count from so far into x. A launch never gets to the
// farthest position, so any beyond that may as well be it.
func (s *side) argument(passed int) [8]int64 {
	const farthest = 2*mostTaps + 1<<20
	size := min(s.size-passed, farthest)
	end := min(s.Length-s.before()-passed, farthest)
	return engine.Long8(size, end, s.taps, s.stride, s.tapStride, s.outStride, s.tile, s.piece)
}

// A tiling cuts a job's result into tasks. A line runs along the first side.
type tiling struct {
	along, across side
	images        side         // the last axis of the batch, where the filter has one tap
	batch         []layout.Dim // the other axes of the batch, in x and in the result
	sharing       sharing      // only for work-groups
}

// tilingOf plans a job that is not empty.
func tilingOf(t engine.Target, j *job) *tiling {
	last := j.x.Rank() - 1
	out := layout.Dense(append(j.x.Shape[:last-1:last-1], j.height.Length, j.width.Length)...)
	batch := engine.AtLeastOne(layout.Merge(layout.Dims(j.x.Layout, out)[2:]), 2)
	images := axis{Span: Span{Length: batch[0].Size}, size: batch[0].Size, taps: 1}
	p := &tiling{
		along:  side{axis: j.width, stride: j.x.Stride(last), tapStride: -j.filter.Stride(1), outStride: 1},
		across: side{axis: j.height, stride: j.x.Stride(last - 1), tapStride: -j.filter.Stride(0), outStride: j.width.Length},
		images: side{axis: images, stride: batch[0].Strides[inX], outStride: batch[0].Strides[inOut], tile: 1, piece: 1},
		batch:  batch[1:],
	}
	if t.Serial {
		p.cutSerially(t)
	} else {
		p.cutForGroups(j.x.Type)
	}
	return p
}

// evenly is the size of the fewest equal parts of n that are no larger than most.
func evenly(n, most int) int { return engine.CeilDiv(n, engine.CeilDiv(n, most)) }

func (p *tiling) tasks() int {
	return p.along.tiles() * p.across.tiles() * p.images.tiles() * layout.Steps(p.batch)
}

func (p *tiling) sides() [3]*side { return [...]*side{&p.along, &p.across, &p.images} }

// walk is the loop over all tiles, and where each view stands at the first.
func (p *tiling) walk(j *job) (dims []layout.Dim, offsets []int) {
	offsets = make([]int, views)
	offsets[inX] = j.x.Offset
	for i, s := range p.sides() {
		strides := make([]int, views)
		strides[inX], strides[inOut], strides[onAlong+i] = s.tile*s.stride, s.tile*s.outStride, s.tile
		dims = append(dims, layout.Dim{Size: s.tiles(), Strides: strides})
		offsets[inX] -= s.before() * s.stride
		offsets[onAlong+i] = -s.before()
	}
	// Tasks that run at the same time should be neighbours in memory.
	dims = layout.Sort(dims, func(d layout.Dim) int { return d.Strides[inOut] })
	for _, d := range p.batch {
		dims = append(dims, layout.Dim{Size: d.Size, Strides: append(d.Strides[:2:2], 0, 0, 0)})
	}
	return engine.AtLeastOne(layout.Merge(dims), views), offsets
}

// directly needs no memory but the result's.
func directly(c *engine.Call, j *job) {
	j.allocResult(c)
	if !c.OK() || j.outputs() == 0 {
		return
	}
	p := tilingOf(c.Target, j)
	dims, offsets := p.walk(j)
	layout.Split(dims, offsets, engine.ShortWalkLimit, func(dims []layout.Dim, offsets []int) { p.launch(c, j, dims, offsets) })
}

// launch runs a part of the walk that is short enough for positions of 32 bits.
func (p *tiling) launch(c *engine.Call, j *job, dims []layout.Dim, offsets []int) {
	starts := make([]layout.Layout, views)
	for view, offset := range offsets {
		starts[view] = layout.Layout{Offset: offset, Shape: j.x.Shape}
	}
	lastTap := j.filter.Offset - (p.along.taps-1)*p.along.tapStride - (p.across.taps-1)*p.across.tapStride
	args := append(make([]any, 0, 12), j.out.Mem, j.x.Mem, j.filter.Mem, lastTap)
	for i, s := range p.sides() {
		passed := max(offsets[onAlong+i], 0)
		starts[onAlong+i].Offset -= passed
		args = append(args, s.argument(passed))
	}

	name := "convolve_in_pieces"
	if !c.Serial && p.along.pieces()*p.across.pieces() == 1 {
		name = "convolve_at_once"
	}
	kernel := c.Build(directProgram(c.Target, j.x.Type)).Kernel(name)
	c.InShortWalks(dims, starts, func(w engine.ShortWalk) {
		args := append(w.Append(make([]any, 0, 32)), args...)
		if c.Serial {
			c.LaunchItems(kernel, w.Turns(), args...)
		} else {
			c.Launch(kernel, w.Turns(), p.appendSharing(args)...)
		}
	})
}
