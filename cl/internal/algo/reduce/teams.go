package reduce

import (
	"math/bits"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// A teamwork is a reduction on a GPU, by a program that includes teams.h.
type teamwork struct {
	program   engine.Program
	valueSize int // the bytes of its Value
	setting   any
	order     order
	steps     int // the most that one running result may take
}

// A teamPlan shares a reduction out, in the terms of teams.h.
type teamPlan struct {
	along, kept     []layout.Dim // of which one counts quads
	laneCount       int
	length, bundles int // the quads of a bundle, and how many bundles there are
	team, blocks    int
	chunk, chunks   int
}

const (
	// shortLine is the longest that one work-item takes alone.
	shortLine = 15

	batch         = 4  // the quads that a member loads together
	teamsAcross   = 16 // their quads of floats make two cache lines
	leastSteps    = 16 // of a member, so that the chunks' values are about 1% of the input
	groupsPerUnit = 32 // several rounds of what a unit holds at once
	joinSteps     = 32 // the most chunks for a member to join at the end, while the device waits
)

// run reduces along some rising axes of the shape that the operands have together.
func (w teamwork) run(c *engine.Call, out engine.View, operands []engine.Operand, shape, axes []int) {
	kernels := c.Kernels(w.program)
	if !c.OK() || out.Len() == 0 {
		return
	}
	layouts := c.Layouts(resultLayout(shape, axes), operands)
	l := linesOf(layouts, axes, w.order)
	args := make([]any, 0, 32)
	if len(l.along) == 1 && l.length <= shortLine && !l.across {
		args = c.AppendWalk(append(args, l.lines, l.length, w.setting), slices.Concat(l.along, l.kept), layouts...)
		c.LaunchItems(kernels["reduce_short"], l.lines, engine.AppendInputs(append(args, out.Mem), operands)...)
		return
	}

	p := planTeams(l, c.Units, w.steps)
	var partials engine.View
	var partialsArg, tickets any
	if p.chunks > 1 {
		partials = c.AllocBytes(p.chunks * p.bundles * (1 + 3*engine.Bit(l.across)) * w.valueSize)
		partialsArg = partials.Mem
		if c.NVIDIA != 0 {
			tickets = c.Counters(p.blocks)
		}
	}
	args = append(args, p.bundles, p.length, p.chunk, p.chunks, len(p.along), p.laneCount,
		bits.TrailingZeros(uint(p.team)), engine.Bit(l.across), w.setting, partialsArg, tickets)
	args = c.AppendWalk(args, slices.Concat(p.along, p.kept), layouts...)
	args = engine.AppendInputs(append(args, out.Mem), operands)
	c.Launch(kernels["reduce_chunks"], p.blocks*p.chunks, args...)
	if p.chunks > 1 && c.NVIDIA == 0 {
		c.Launch(kernels["join_chunks"], p.blocks, args...)
	}
	c.Drop(partials)
}

func planTeams(l lineSet, units, maxSteps int) teamPlan {
	p := teamPlan{along: l.along, kept: l.kept}
	lanes := &p.along[0]
	if l.across {
		lanes = &p.kept[0]
	}
	p.laneCount = lanes.Size
	lanes.Size = engine.CeilDiv(lanes.Size, engine.Quad)
	for view := range lanes.Strides {
		lanes.Strides[view] *= engine.Quad
	}
	p.length, p.bundles = layout.Steps(p.along), layout.Steps(p.kept)

	// A member gets one batch if that is needed to fill the device or to read whole cache lines.
	share := 2 * batch
	if p.length <= teamsAcross*batch || p.length*p.bundles < units*groupsPerUnit*engine.GroupItems {
		share = batch
	}
	p.team = min(engine.PowerOfTwoFrom(engine.CeilDiv(p.length, share)), engine.GroupItems)
	if l.across {
		p.team = min(p.team, engine.GroupItems/min(engine.PowerOfTwoFrom(lanes.Size), teamsAcross))
	}
	p.blocks = engine.CeilDiv(p.bundles, engine.GroupItems/p.team)

	wanted := min(p.length/(p.team*leastSteps), engine.CeilDiv(units*groupsPerUnit, p.blocks), p.team*joinSteps)
	round := p.team * batch
	p.chunk = min(engine.CeilDiv(max(p.length, 1), max(wanted, 1)*round)*round, p.team*maxSteps)
	p.chunks = max(engine.CeilDiv(p.length, p.chunk), 1)
	return p
}
