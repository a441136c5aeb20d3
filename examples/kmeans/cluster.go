package main

import (
	"context"
	"math"

	"github.com/clgo-dev/clgo/cl/array"
)

// cluster runs kmeans on a census. It returns the colour that replaces each of the census's, and the
// number of steps that changed a label.
func cluster(ctx context.Context, e *array.Engine, c *census, k, steps int) ([]colour, int, error) {
	s, err := e.Begin(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer s.End()

	weights := make([]float32, len(c.weights))
	for i, weight := range c.weights {
		weights[i] = float32(weight)
	}
	centres := upload(s, firstCentres(c, k))
	labels, changing, err := kmeans(s, upload(s, c.colours), array.From(s, weights, -1, 1), centres, steps)
	if err != nil {
		return nil, 0, err
	}
	means, err := centres.Read(s)
	if err != nil {
		return nil, 0, err
	}
	nearest, err := labels.Read(s)
	if err != nil {
		return nil, 0, err
	}

	replacements := make([]colour, len(nearest))
	for i, centre := range nearest {
		for channel, mean := range means[3*centre:][:3] {
			replacements[i][channel] = uint8(math.Round(float64(mean)))
		}
	}
	return replacements, changing, nil
}

// upload returns a matrix with a row for each colour.
func upload(s *array.Scope, colours []colour) *floats {
	data := make([]float32, 0, 3*len(colours))
	for _, c := range colours {
		data = append(data, float32(c[0]), float32(c[1]), float32(c[2]))
	}
	return array.From(s, data, -1, 3)
}
