// Generated calls a kernel through the typed method that clgo gen writes for it, so that a wrong
// argument fails at compile time.
package main

//go:generate go run github.com/clgo-dev/clgo/cl/cmd/clgo gen -map particle=Particle particles.cl

import (
	"context"
	"fmt"
	"log"

	"github.com/clgo-dev/clgo/cl"
)

// A Particle has the layout of particle in particle.h.
type Particle struct{ Position, Velocity cl.Vec2[float32] }

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	q, err := cl.Open()
	if err != nil {
		return err
	}
	kernels, err := NewParticlesKernels(ctx, q.Context())
	if err != nil {
		return err
	}
	particles, err := cl.BufferOf(q.Context(), []Particle{{Velocity: cl.Vec2[float32]{X: 3, Y: 20}}})
	if err != nil {
		return err
	}
	for range 4 {
		if err := kernels.Advance(q, cl.Grid(particles.Len()), particles, cl.Vec2[float32]{Y: -10}, 0.5); err != nil {
			return err
		}
	}
	after, err := particles.ReadAll(ctx, q)
	fmt.Printf("%+v\n", after)
	return err
}
