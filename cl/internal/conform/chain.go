package conform

import (
	"fmt"
	"slices"
	"strings"
)

// A chain makes a view of a vector. It cuts a piece out of the vector, gives that a shape, and takes
// some steps from there.
type chain struct {
	offset int
	shape  []int
	steps  []step
}

// chainOptions say what kind of chain is wanted.
type chainOptions struct {
	writable bool // no element appears twice
	ofParts  bool // one of the steps is Real or Imag
}

const maxSteps = 5

// chainTo invents a chain that ends in a shape, and returns its model too.
func (t *trial) chainTo(shape []int, options chainOptions) (chain, model) {
	for {
		c := t.tryChain(shape, options)
		if m, ok := c.model(); ok {
			return c, m
		}
	}
}

// tryChain works backwards from the shape. A Reshape in its result may be one that needs a copy.
func (t *trial) tryChain(shape []int, options chainOptions) chain {
	c := chain{offset: choose(t, 0, 0, 0, 1, 2, 3, 4, 7, 16), shape: shape}
	if len(shape) == maxRank && t.oneIn(3) {
		c.steps = []step{reversalTo(shape)}
		c.shape = c.steps[0].from
	}
	room := 3*product(shape) + 1000
	for length := t.IntN(maxSteps + 1); len(c.steps) < length; {
		s := choose(t, stepMakers...)(t, c.shape)
		fits := len(s.from) <= maxRank && product(s.from) <= room
		if s.name == "" || !fits || options.writable && s.isReadOnly() {
			continue
		}
		c.steps = slices.Insert(c.steps, 0, s)
		c.shape = s.from
	}
	if options.ofParts {
		i := t.IntN(len(c.steps) + 1)
		there := shape
		if i < len(c.steps) {
			there = c.steps[i].from
		}
		c.steps = slices.Insert(c.steps, i, step{choose(t, "Real", "Imag"), nil, there, there})
	}
	return c
}

// end is the length of the shortest vector that the chain can start from.
func (c chain) end() int { return c.offset + product(c.shape) }

// allSteps includes the two that make the piece.
func (c chain) allSteps() []step {
	cut := step{name: "Slice", args: []int{0, c.offset, c.end()}, to: []int{product(c.shape)}}
	shape := step{name: "Reshape", args: c.shape, to: c.shape}
	return append([]step{cut, shape}, c.steps...)
}

// model follows the chain in plain Go, and reports whether it needs no copy.
func (c chain) model() (model, bool) {
	m := dense(c.end())
	for _, s := range c.allSteps() {
		m = s.onModel(m)
		if !slices.Equal(m.shape, s.to) {
			panic(fmt.Sprintf("conform: in %v, the model of %v has the shape %v", c, s, m.shape))
		}
		if s.name == "Reshape" && !m.evenlySpaced() {
			return model{}, false
		}
	}
	return m, true
}

func (c chain) String() string {
	steps := c.allSteps()
	return strings.Join(generate(len(steps), func(i int) string { return steps[i].String() }), " . ")
}
