package transform

import (
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// No GPU here can try all lengths, so this checks what their programs would ask of one.
func TestEveryPassFitsAGroup(t *testing.T) {
	turn := 0
	for length := 1; length <= 8192; length++ {
		if paddedLength(length) != length {
			continue
		}
		for _, gpu := range []struct {
			target     engine.Target
			localBytes int
		}{{engine.Target{}, 32 << 10}, {engine.Target{NVIDIA: 90}, 48 << 10}} {
			turn += 1 + length%2 // so that each target gets each variant
			kind := passKind{
				precision: [...]dtype.Type{dtype.Float32, dtype.Float64}[turn%7%2], length: length, to: form(turn % 5),
				readsAcross: turn%3 == 0, writesAcross: turn%11 < 4, onNVIDIA: gpu.target.NVIDIA != 0,
			}
			if length > longestPass(gpu.target, kind.precision, kind.readsAcross || kind.writesAcross) {
				continue
			}
			best := bestTiling(kind)
			if best.lines < 1 || layout.Product(best.radices) != length {
				t.Fatalf("%+v gets %d lines and the radices %v", kind, best.lines, best.radices)
			}
			if length > 64 && turn%16 != 0 { // spacing takes milliseconds
				continue
			}
			stages, _ := best.stages()
			room := best.room(stages)
			if room*kind.precision.Size() > gpu.localBytes || len(stages) > 1 && room < best.lines*length {
				t.Fatalf("%+v gets room for %d numbers, in %d lines", kind, room, best.lines)
			}
		}
	}
}

func TestFastLength(t *testing.T) {
	for n, want := range map[int]int{0: 1, 1: 1, 7: 7, 9: 10, 1024: 1024, 1025: 1280, 1281: 1536, 1537: 1792, 2017: 2048} {
		if got := FastLength(n); got != want {
			t.Errorf("FastLength(%d) = %d; want %d", n, got, want)
		}
	}
}
