package main

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/examples/picture"
	"github.com/clgo-dev/clgo/internal/check"
)

var photo = flag.String("photo", "", "an image to compare on, besides the drawn ones")

// reference is the blur in plain Go, in float64 throughout.
func reference(p *picture.Picture, sigma float64) [][4]float64 {
	values := make([][4]float64, len(p.Pixels))
	for i, v := range p.Pixels {
		alpha := float64(v[3])
		values[i] = [4]float64{float64(v[0]) * alpha, float64(v[1]) * alpha, float64(v[2]) * alpha, alpha}
	}
	values = referencePass(values, p.Width, p.Height, 1, 0, sigma)
	values = referencePass(values, p.Width, p.Height, 0, 1, sigma)
	for i, v := range values {
		if alpha := v[3]; alpha > 0 {
			values[i] = [4]float64{v[0] / alpha, v[1] / alpha, v[2] / alpha, alpha}
		}
	}
	return values
}

// referencePass blurs along the direction dx, dy.
func referencePass(values [][4]float64, width, height, dx, dy int, sigma float64) [][4]float64 {
	radius := int(math.Ceil(3 * sigma))
	weight := func(d int) float64 { return math.Exp(-float64(d*d) / (2 * sigma * sigma)) }
	total := 0.0
	for d := -radius; d <= radius; d++ {
		total += weight(d)
	}
	sums := make([][4]float64, len(values))
	for d := -radius; d <= radius; d++ {
		share := weight(d) / total
		for i := range sums {
			x := min(max(i%width+d*dx, 0), width-1)
			y := min(max(i/width+d*dy, 0), height-1)
			for channel, v := range values[y*width+x] {
				sums[i][channel] += share * v
			}
		}
	}
	return sums
}

// noise is a picture of random colours and alphas below the given bounds.
func noise(colours, alphas int) *picture.Picture {
	random := rand.New(rand.NewPCG(1, 2))
	below := func(n int) uint16 { return uint16(random.IntN(n)) }
	p := picture.New(45, 19)
	p.SixteenBit = colours > 256
	for i := range p.Pixels {
		p.Pixels[i] = picture.Pixel{below(colours), below(colours), below(colours), below(alphas)}
	}
	return p
}

func TestMatchesPlainGo(t *testing.T) {
	q := cltest.Open(t, cl.WithProfiling())
	pictures := map[string]*picture.Picture{
		"one pixel":                  rings(1, 1),
		"rings":                      rings(333, 201),
		"16-bit":                     noise(65536, 65536),
		"16-bit, nearly transparent": noise(65536, 4),
		"8-bit, nearly transparent":  noise(256, 4),
		"transparent":                noise(256, 1),
	}
	if *photo != "" {
		pictures[*photo] = check.Must(load(*photo))
	}
	for name, p := range pictures {
		want := reference(p, 2.5)
		times := check.Must(blur(t.Context(), q, p, 2.5))
		worst := 0.0
		for i, got := range p.Pixels {
			for channel, v := range got {
				worst = max(worst, math.Abs(float64(v)-want[i][channel]))
			}
		}
		t.Logf("%s on %s: largest difference %.3f, kernels %v", name, q.Device().Name(), worst, times.kernels)
		if worst > 0.6 { // a half for the rounding, and a little for float32
			t.Errorf("%s differs from the reference by %.3f", name, worst)
		}
	}
}

func TestAFlatPictureKeepsItsValueAtAnySigma(t *testing.T) {
	q := cltest.Open(t, cl.WithProfiling())
	for _, sigma := range []float64{0.1, 1, 33, 100} {
		for _, v := range []picture.Pixel{{65535, 65534, 1, 65535}, {65535, 12345, 1, 1}} {
			p := &picture.Picture{Width: 2, Height: 1, Pixels: []picture.Pixel{v, v}, SixteenBit: true}
			check.Must(blur(t.Context(), q, p, sigma))
			check.Equal(t, p.Pixels, []picture.Pixel{v, v})
		}
	}
}
