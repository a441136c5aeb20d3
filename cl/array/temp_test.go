package array

import (
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

func TestTempFreesAllButItsResult(t *testing.T) {
	type v = *Array[float32]
	e := coldEngine(t, anyEngine())
	s := begin(t, e)
	holding := func(elements int64) {
		t.Helper()
		check.Equal(t, e.Stats().Bytes, 4*elements)
	}
	before := From(s, []float32{1})
	var dropped v
	kept := Temp(s, func() v {
		dropped = Temp(s, func() v {
			Empty[float32](s, 1000)
			Empty[float32](s, 2000).Release()
			return Empty[float32](s, 100)
		})
		holding(1 + 100)
		check.Equal(t, Temp(s, func() v { return dropped }), dropped)
		return From(s, check.Count[float32](10)).Step(0, -4)
	})
	holding(1 + 10)
	same(t, read(t, s, kept), []float32{9, 5, 1})

	Temp(s, func() v { Empty[float32](s, 1000); return before })
	Temp(s, func() v { Empty[float32](s, 1000); return nil })
	func() {
		defer func() { check.Equal(t, recover(), "stop") }()
		Temp(s, func() v { Empty[float32](s, 1000); panic("stop") })
	}()
	holding(1 + 10)
	check.Fails(t, check.Err(dropped.Read(s)), ErrScope, "was released")
}

func TestALoopOfTempsRunsWithinAMemoryLimit(t *testing.T) {
	s := begin(t, coldEngine(t, anyEngine(), WithMemoryLimit(3*4000)))
	x := Full[float32](s, 0, 1000)
	for range 100 {
		Temp(s, func() *Array[float32] {
			Assign(s, x, axpy.Map(s, 1, axpy.Map(s, 1, x, 1), 1))
			return nil
		})
	}
	same(t, read(t, s, x), slices.Repeat([]float32{200}, 1000))
}
