package reduce

import (
	"math"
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
	shortLine  = 256 // the longest for short_lines.h
	shortTeam  = 8   // and its largest team, which reads 32 bytes of floats at once
	lonelyLine = 12  // the longest that one work-item takes alone

	batch         = 4  // the quads that a member loads together
	teamsAcross   = 32 // their quads of floats make four cache lines
	mostShare     = 32 // the quads of a member, until its team is as large as can be
	mostSteps     = 64 // and from then on, until there are enough groups
	itemsPerUnit  = 1024
	leastAcross   = 128 // the rows of a chunk, so that the chunks' values are about 1% of the input
	groupsPerUnit = 32  // several rounds of what a unit holds at once
	joinSteps     = 32  // the most chunks for a member to join at the end, while the device waits
)

var teamConstants = engine.Constants{"SHORT_TEAM": shortTeam}

// run reduces along some rising axes of the shape that the operands have together.
func (w teamwork) run(c *engine.Call, out engine.View, operands []engine.Operand, shape, axes []int) {
	kernels := c.Build(w.program)
	if !c.OK() || out.Len() == 0 {
		return
	}
	layouts := c.Layouts(resultLayout(shape, axes), operands)
	l := linesOf(layouts, axes, w.order)
	if w.isShort(l) {
		w.runShort(c, kernels.Kernel("reduce_short"), l, layouts, out, operands)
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
	first := slices.Concat(p.along[:1], p.kept[:min(len(p.kept), 1)])
	moreAxes := len(first)
	args := append(make([]any, 0, 32), p.bundles, p.length, p.chunk, p.chunks, p.blocks, moreAxes, moreAxes+len(p.along)-1, p.laneCount,
		bits.TrailingZeros(uint(p.team)), engine.Bit(l.across), w.setting, partialsArg, tickets)
	args = c.AppendWalk(args, slices.Concat(first, p.along[1:], p.kept[moreAxes-1:]), layouts...)
	args = engine.AppendInputs(append(args, out.Mem), operands)
	c.Launch(kernels.Kernel("reduce_chunks"), p.blocks*p.chunks, args...)
	if p.chunks > 1 && c.NVIDIA == 0 {
		c.Launch(kernels.Kernel("join_chunks"), p.blocks, args...)
	}
	c.Drop(partials)
}

func (w teamwork) isShort(l lineSet) bool {
	farApart := func(stride int) bool { return max(stride, -stride) > math.MaxInt32/(2*shortLine) }
	fits := l.length <= lonelyLine || l.length <= shortLine && !w.program.Op.FromUser
	return fits && len(l.along) == 1 && !l.across && !slices.ContainsFunc(l.along[0].Strides, farApart)
}

func (w teamwork) runShort(c *engine.Call, k *engine.Kernel, l lineSet, layouts []layout.Layout, out engine.View, operands []engine.Operand) {
	team := 1
	if l.length > lonelyLine {
		team = min(engine.PowerOfTwoFrom(engine.CeilDiv(l.length, 8)), shortTeam)
	}
	c.InShortWalks(engine.AtLeastOne(l.kept, len(layouts)), layouts, func(walk engine.ShortWalk) {
		args := walk.Append(make([]any, 0, 24))
		for _, stride := range l.along[0].Strides {
			args = append(args, stride)
		}
		args = append(args, l.length, bits.TrailingZeros(uint(team)), w.setting, out.Mem)
		c.LaunchItems(k, walk.Turns()*team, engine.AppendInputs(args, operands)...)
	})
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

	// Finding its place costs a member several batches' time, so it gets many if the device stays full.
	share := min(max(p.length*p.bundles/(units*itemsPerUnit), batch), mostSteps)
	p.team = min(engine.PowerOfTwoFrom(engine.CeilDiv(p.length, min(share, mostShare))), engine.GroupItems)
	if l.across {
		p.team = min(p.team, engine.GroupItems/min(engine.PowerOfTwoFrom(lanes.Size), teamsAcross))
	}
	p.blocks = engine.CeilDiv(p.bundles, engine.GroupItems/p.team)

	wanted := min(p.length/max(p.team*share, leastAcross), engine.CeilDiv(units*groupsPerUnit, p.blocks), p.team*joinSteps)
	round := p.team * batch
	p.chunk = min(engine.CeilDiv(max(p.length, 1), max(wanted, 1)*round)*round, p.team*maxSteps)
	p.chunks = max(engine.CeilDiv(p.length, p.chunk), 1)
	return p
}
