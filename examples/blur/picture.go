package main

import (
	"image"
	"image/color"
)

// A pixel is red, green, blue and alpha, like a kernel's ushort4. The colours are not multiplied by
// the alpha, because that would round away the colour of a nearly transparent pixel.
type pixel [4]uint16

// A picture is upright pixels, row by row.
type picture struct {
	width, height int
	pixels        []pixel
	sixteenBit    bool // values go up to 65535, and otherwise up to 255
}

func newPicture(width, height int) *picture {
	return &picture{width: width, height: height, pixels: make([]pixel, width*height)}
}

// fromImage copies an image that the PNG or JPEG decoder made, and turns it upright.
func fromImage(img image.Image, o orientation) *picture {
	bounds := img.Bounds()
	p := newPicture(o.uprightSize(bounds.Dx(), bounds.Dy()))
	switch img.(type) {
	case *image.Gray16, *image.RGBA64, *image.NRGBA64:
		p.sixteenBit = true
	}
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			column, row := o.uprightPlace(x, y, p.width, p.height)
			p.set(column, row, img.At(bounds.Min.X+x, bounds.Min.Y+y))
		}
	}
	return p
}

// set stores a colour. The decoders give translucent colours as NRGBA or NRGBA64, which the model
// of the same name leaves as they are.
func (p *picture) set(x, y int, c color.Color) {
	if p.sixteenBit {
		v := color.NRGBA64Model.Convert(c).(color.NRGBA64)
		p.pixels[y*p.width+x] = pixel{v.R, v.G, v.B, v.A}
		return
	}
	v := color.NRGBAModel.Convert(c).(color.NRGBA)
	p.pixels[y*p.width+x] = pixel{uint16(v.R), uint16(v.G), uint16(v.B), uint16(v.A)}
}

// toImage copies p to an image of the same depth.
func (p *picture) toImage() image.Image {
	bounds := image.Rect(0, 0, p.width, p.height)
	if p.sixteenBit {
		img := image.NewNRGBA64(bounds)
		for i, v := range p.pixels {
			img.SetNRGBA64(i%p.width, i/p.width, color.NRGBA64{v[0], v[1], v[2], v[3]})
		}
		return img
	}
	img := image.NewNRGBA(bounds)
	for i, v := range p.pixels {
		img.SetNRGBA(i%p.width, i/p.width, color.NRGBA{uint8(v[0]), uint8(v[1]), uint8(v[2]), uint8(v[3])})
	}
	return img
}

// rings draws sharp rings that get finer outwards.
func rings(width, height int) *picture {
	p := newPicture(width, height)
	for y := range height {
		for x := range width {
			dx, dy := x-width/2, y-height/2
			v := pixel{20, 20, 40, 255}
			if (dx*dx+dy*dy)/6000%2 == 0 {
				v = pixel{uint16(255 * x / width), uint16(255 * y / height), 220, 255}
			}
			p.pixels[y*width+x] = v
		}
	}
	return p
}
