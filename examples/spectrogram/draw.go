package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
)

// draw makes a picture with the lowest frequency at the bottom. Its colours span so many decibels,
// down from the strongest level.
func (g *spectrogram) draw(span float64) *image.Paletted {
	strongest, _, _ := g.strongest()
	black := max(float64(strongest)-span, silence)
	height := len(g.frequencies)
	picture := image.NewPaletted(image.Rect(0, 0, len(g.columns), height), palette())
	for x, levels := range g.columns {
		for i, level := range levels {
			brightness := max(float64(level)-black, 0) / span
			picture.SetColorIndex(x, height-1-i, uint8(math.Round(255*brightness)))
		}
	}
	return picture
}

// palette is 256 colours that brighten from black through purple and orange to pale yellow.
func palette() color.Palette {
	stops := [][3]int{{0, 0, 0}, {45, 15, 100}, {135, 30, 120}, {220, 70, 70}, {250, 160, 30}, {255, 255, 200}}
	gap := 255 / (len(stops) - 1)
	colours := make(color.Palette, 256)
	for i := range colours {
		from, to := stops[i/gap], stops[(i+gap-1)/gap]
		mix := func(c int) uint8 { return uint8(from[c] + (to[c]-from[c])*(i%gap)/gap) }
		colours[i] = color.RGBA{mix(0), mix(1), mix(2), 255}
	}
	return colours
}

// save writes a PNG under another name first, so that a failure leaves no broken file at path.
func save(path string, picture image.Image) error {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return err
	}
	partial := fmt.Sprintf("%s.%d.partial", path, os.Getpid())
	defer os.Remove(partial)
	if err := os.WriteFile(partial, encoded.Bytes(), 0o666); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
