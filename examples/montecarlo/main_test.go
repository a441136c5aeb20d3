package main

import (
	"math"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestTheSimulationAgreesWithTheClosedForm(t *testing.T) {
	engine := check.Own(array.NewEngine(cltest.Open(t).Context()))(t)
	call := option{spot: 100, strike: 100, rate: 0.05, volatility: 0.2, years: 1}
	price, stderr, err := call.simulate(t.Context(), engine, 1<<20)
	check.OK(t, err)
	if exact := call.closedForm(); math.Abs(exact-10.4506) > 1e-4 || !(stderr < 0.02 && math.Abs(price-exact) < 4*stderr) {
		t.Errorf("simulated %v ± %v; the closed form gives %v", price, stderr, exact)
	}
}
