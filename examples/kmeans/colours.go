package main

import "github.com/clgo-dev/clgo/examples/picture"

// A colour is red, green and blue.
type colour [3]uint8

// colourOf is the colour of one of p's pixels, rounded to 8 bits a channel.
func colourOf(p *picture.Picture, v picture.Pixel) colour {
	unit := unitOf(p)
	round := func(channel uint16) uint8 { return uint8((int(channel) + unit/2) / unit) }
	return colour{round(v[0]), round(v[1]), round(v[2])}
}

// unitOf is the value in p that stands for 1 of 255.
func unitOf(p *picture.Picture) int {
	if p.SixteenBit {
		return 65535 / 255
	}
	return 1
}

// key numbers all colours from 0 to 2^24-1.
func (c colour) key() int { return int(c[0])<<16 | int(c[1])<<8 | int(c[2]) }

// A census is the distinct colours of a picture's visible pixels. To cluster these by their weights
// gives the same result as to cluster every pixel, and a photo has far fewer colours than pixels.
type census struct {
	colours []colour
	weights []int64 // of each colour, the sum of its pixels' alphas
	places  []int32 // by key, a colour's index plus one, or zero if the picture lacks it
}

func takeCensus(p *picture.Picture) *census {
	c := &census{places: make([]int32, 1<<24)}
	for _, v := range p.Pixels {
		alpha := v[3]
		if alpha == 0 {
			continue
		}
		seen := colourOf(p, v)
		if c.index(seen) < 0 {
			c.colours = append(c.colours, seen)
			c.weights = append(c.weights, 0)
			c.places[seen.key()] = int32(len(c.colours))
		}
		c.weights[c.index(seen)] += int64(alpha)
	}
	return c
}

// index is a colour's place in the census, or -1.
func (c *census) index(of colour) int { return int(c.places[of.key()]) - 1 }

// repaint gives each pixel of the census's picture the replacement for its colour, and keeps its
// alpha. A fully transparent pixel becomes transparent black.
func (c *census) repaint(p *picture.Picture, replacements []colour) {
	unit := uint16(unitOf(p))
	for i, v := range p.Pixels {
		alpha := v[3]
		var paint colour
		if alpha != 0 {
			paint = replacements[c.index(colourOf(p, v))]
		}
		p.Pixels[i] = picture.Pixel{uint16(paint[0]) * unit, uint16(paint[1]) * unit, uint16(paint[2]) * unit, alpha}
	}
}
