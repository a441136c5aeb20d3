package main

import (
	"math"

	"github.com/clgo-dev/clgo/examples/picture"
)

// sunset draws a sky, a sun and hills, in smooth shades that a few colours turn into bands.
func sunset(width, height int) *picture.Picture {
	p := picture.New(width, height)
	for i := range p.Pixels {
		x := float64(i%width) / float64(height)
		y := float64(i/width) / float64(height)
		fromSun := math.Hypot(x-1.1, y-0.5)
		glow := math.Exp(-3 * fromSun)
		red, green, blue := 40+150*y+100*glow, 40+60*y+140*glow, 150-90*y
		switch {
		case y > 0.72+0.06*math.Sin(5*x):
			red, green, blue = 15+60*glow, 170-130*y, 30+20*x/(1+x)
		case fromSun < 0.1:
			red, green, blue = 255, 245-300*fromSun, 200-900*fromSun
		}
		p.Pixels[i] = picture.Pixel{uint16(min(red, 255)), uint16(green), uint16(blue), 255}
	}
	return p
}
