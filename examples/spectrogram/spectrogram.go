package main

import (
	"fmt"
	"slices"
)

// A spectrogram is columns of levels in decibels, with a level for each frequency. It grows as frames
// are added, since a file's header may not tell how many there will be.
type spectrogram struct {
	columns     [][]float32
	frequencies []float32 // in hertz, rising

	width           int // the most columns that there may be
	frames          int // added so far
	framesPerColumn int // a power of two
	secondsPerFrame float64
	start           float64 // the time at the left edge, such that each frame's column lies at its middle
}

// add takes the strongest levels of the next frames, which all belong to one column.
func (g *spectrogram) add(levels []float32, frames int) {
	if g.frames == g.width*g.framesPerColumn {
		g.halve()
	}
	if g.frames%g.framesPerColumn == 0 {
		g.columns = append(g.columns, slices.Clone(levels))
	} else {
		raise(g.columns[len(g.columns)-1], levels)
	}
	g.frames += frames
}

// halve makes room by joining each pair of columns.
func (g *spectrogram) halve() {
	var joined [][]float32
	for pair := range slices.Chunk(g.columns, 2) {
		raise(pair[0], pair[len(pair)-1])
		joined = append(joined, pair[0])
	}
	g.columns = joined
	g.framesPerColumn *= 2
}

// raise lifts a column to the given levels, wherever those are stronger.
func raise(column, levels []float32) {
	for i, level := range levels {
		column[i] = max(column[i], level)
	}
}

// strongest returns the highest level, with its column and its place in that column.
func (g *spectrogram) strongest() (level float32, column, place int) {
	level = silence
	for i, levels := range g.columns {
		if highest := slices.Max(levels); highest > level {
			level, column, place = highest, i, slices.Index(levels, highest)
		}
	}
	return level, column, place
}

// legend says what the axes and the colours stand for, when the colours span so many decibels.
func (g *spectrogram) legend(span float64) string {
	step := float64(g.framesPerColumn) * g.secondsPerFrame
	axes := fmt.Sprintf("across     %.3f to %.3f s, %.4g s a column\nupwards    0 to %.0f Hz, %.4g Hz a row\n",
		g.start, g.start+float64(len(g.columns))*step, step, slices.Max(g.frequencies), g.frequencies[1])
	level, column, place := g.strongest()
	if level == silence {
		return axes + "strongest  nothing: the sound is silent\n"
	}
	return axes + fmt.Sprintf("colours    %.1f to %.1f dB\nstrongest  %.0f Hz, at %.3f s\n",
		float64(level)-span, level, g.frequencies[place], g.start+(float64(column)+0.5)*step)
}
