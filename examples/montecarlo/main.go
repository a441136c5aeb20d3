// Montecarlo prices a European call option by simulation, and compares with Black and Scholes.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
)

type option struct{ spot, strike, rate, volatility, years float64 }

var (
	payoff  = array.Define[float32]("z, S, K, r, v, t", "exp(-r*t) * fmax(S * exp((r - v*v/2)*t + v*sqrt(t)*z) - K, 0)")
	squared = array.Define[float32]("x", "x*x")
)

// simulate returns the mean discounted payoff of this many paths, and its standard error.
func (o option) simulate(ctx context.Context, e *array.Engine, paths int) (price, stderr float64, err error) {
	s, err := e.Begin(ctx)
	if err != nil {
		return 0, 0, err
	}
	defer s.End()
	z := array.Normal[float32](s, array.Seed{Key: 1}, paths)
	values := payoff.Map(s, z, o.spot, o.strike, o.rate, o.volatility, o.years)
	sums := array.Full[float32](s, 0, 2)
	array.Assign(s, sums.Rows(0, 1), array.Reduce(s, array.OpSum, values))
	array.Assign(s, sums.Rows(1, 2), squared.Reduce(s, array.OpSum, values))
	means, err := array.Div(s, sums, paths).Read(s)
	if err != nil {
		return 0, 0, err
	}
	price = float64(means[0])
	return price, math.Sqrt((float64(means[1]) - price*price) / float64(paths)), nil
}

func (o option) closedForm() float64 {
	cdf := func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
	spread := o.volatility * math.Sqrt(o.years)
	d := (math.Log(o.spot/o.strike)+o.rate*o.years)/spread + spread/2
	return o.spot*cdf(d) - o.strike*math.Exp(-o.rate*o.years)*cdf(d-spread)
}

func main() {
	paths := flag.Int("paths", 1<<24, "how many paths to simulate")
	flag.Parse()
	q, err := cl.Open()
	if err != nil {
		log.Fatal(err)
	}
	engine, err := array.NewEngine(q.Context())
	if err != nil {
		log.Fatal(err)
	}
	call := option{spot: 100, strike: 100, rate: 0.05, volatility: 0.2, years: 1}
	price, stderr, err := call.simulate(context.Background(), engine, *paths)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("simulated    %.4f ± %.4f on %s\nclosed form  %.4f\n", price, stderr, q.Device().Name(), call.closedForm())
}
