package matmul

import (
	"math"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A cost says how long a tiling's tasks take. The figures are fitted to an H100, and only their ratios matter.
type cost struct {
	resident int     // tasks that a compute unit runs at once
	speed    float64 // TFLOP/s of the whole device, while all its tasks walk along k
	setUp    float64 // a task's other work, as steps of k
	start    float64 // µs of a launch, apart from that
	step     float64 // ns of each step of a task that is alone, with its operands in the cache
}

// More of an H100. Times are in µs, and speeds in bytes a µs.
const (
	fittedUnits             = 132
	cacheBytes              = 40e6
	cacheSpeed, memorySpeed = 6e6, 3e6
	launchTime              = 3    // of the device
	twoLaunches             = 14.5 // of the host
	notOverlapped           = 0.15 // of the shorter of arithmetic and reading
)

// estimate follows the busiest compute unit. Its arithmetic holds it up, or the delay of each step, or
// the time that the whole device needs to move the matrices.
func (g *gemm) estimate(t engine.Target, p *plan) float64 {
	batch, m, n, k := float64(g.batch), float64(g.m), float64(g.n), float64(g.k)
	turns, steps := engine.CeilDiv(p.tasks(), t.Units), float64(min(p.partDepth, g.k))
	busy := float64(turns) * (steps + p.setUp) * float64(2*p.rows*p.columns*fittedUnits) / (p.speed * 1e6)
	delayed := float64(engine.CeilDiv(turns, p.resident)) * steps * p.step / 1e3
	bytes := batch * (m*k + k*n + m*n) * float64(g.t.Size())
	moving := bytes / cacheSpeed
	if bytes > cacheBytes {
		moving, delayed = bytes/memorySpeed, 2*delayed
	}
	working := max(busy, delayed)
	time := p.start + max(working, moving) + notOverlapped*min(working, moving)
	if p.parts > 1 {
		time = max(time+passTime(float64(p.parts*g.sum().Size())*batch*m*n), twoLaunches)
	}
	return time
}

// passTime is the µs of one more launch, for so many bytes that are written and read.
func passTime(bytes float64) float64 { return launchTime + 2*bytes/memorySpeed }

// copyTime is the µs of making so many copies of a and of b. It is infinite if they would not fit.
func (g *gemm) copyTime(ofA, ofB int) (time float64) {
	room := g.room
	for i, x := range [...]*matrices{&g.a, &g.b} {
		if copies := [...]int{ofA, ofB}[i]; copies > 0 {
			bytes := x.Unbroadcast().Len() * x.Type.Size()
			time += float64(copies) * max(passTime(float64(bytes)), twoLaunches/2)
			room -= copies * (bytes + bytes/8) // with some padding
		}
	}
	if room < 0 {
		return math.Inf(1)
	}
	return time
}
