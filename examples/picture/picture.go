// Package picture reads and writes the pictures of the examples. It refuses a file that is too large
// before it decodes it, turns a photo upright, and keeps 16 bits a channel where a file has them.
package picture

import (
	"image"
	"image/color"
)

// A Pixel is red, green, blue and alpha, like a kernel's ushort4. The colours are not multiplied by
// the alpha, because that would round away the colour of a nearly transparent pixel.
type Pixel [4]uint16

// A Picture is upright pixels, row by row.
type Picture struct {
	Width, Height int
	Pixels        []Pixel
	SixteenBit    bool // values go up to 65535, and otherwise up to 255
}

// New returns a transparent picture of 8 bits a channel.
func New(width, height int) *Picture {
	return &Picture{Width: width, Height: height, Pixels: make([]Pixel, width*height)}
}

// fromImage copies an image that the PNG or JPEG decoder made, and turns it upright.
func fromImage(img image.Image, o orientation) *Picture {
	bounds := img.Bounds()
	p := New(o.uprightSize(bounds.Dx(), bounds.Dy()))
	switch img.(type) {
	case *image.Gray16, *image.RGBA64, *image.NRGBA64:
		p.SixteenBit = true
	}
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			column, row := o.uprightPlace(x, y, p.Width, p.Height)
			p.set(column, row, img.At(bounds.Min.X+x, bounds.Min.Y+y))
		}
	}
	return p
}

// set stores a colour. The decoders give translucent colours as NRGBA or NRGBA64, which the model
// of the same name leaves as they are.
func (p *Picture) set(x, y int, c color.Color) {
	if p.SixteenBit {
		v := color.NRGBA64Model.Convert(c).(color.NRGBA64)
		p.Pixels[y*p.Width+x] = Pixel{v.R, v.G, v.B, v.A}
		return
	}
	v := color.NRGBAModel.Convert(c).(color.NRGBA)
	p.Pixels[y*p.Width+x] = Pixel{uint16(v.R), uint16(v.G), uint16(v.B), uint16(v.A)}
}

// Image copies p to an image of the same depth.
func (p *Picture) Image() image.Image {
	bounds := image.Rect(0, 0, p.Width, p.Height)
	if p.SixteenBit {
		img := image.NewNRGBA64(bounds)
		for i, v := range p.Pixels {
			img.SetNRGBA64(i%p.Width, i/p.Width, color.NRGBA64{v[0], v[1], v[2], v[3]})
		}
		return img
	}
	img := image.NewNRGBA(bounds)
	for i, v := range p.Pixels {
		img.SetNRGBA(i%p.Width, i/p.Width, color.NRGBA{uint8(v[0]), uint8(v[1]), uint8(v[2]), uint8(v[3])})
	}
	return img
}
