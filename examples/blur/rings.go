package main

import "github.com/clgo-dev/clgo/examples/picture"

// rings draws sharp rings that get finer outwards.
func rings(width, height int) *picture.Picture {
	p := picture.New(width, height)
	for y := range height {
		for x := range width {
			dx, dy := x-width/2, y-height/2
			v := picture.Pixel{20, 20, 40, 255}
			if (dx*dx+dy*dy)/6000%2 == 0 {
				v = picture.Pixel{uint16(255 * x / width), uint16(255 * y / height), 220, 255}
			}
			p.Pixels[y*width+x] = v
		}
	}
	return p
}
