package vectors

import (
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

func TestASeedKeepsItsVectors(t *testing.T) {
	check.Equal(t, Random(7, 2, 3), Set{[]float32{0.70244396, -0.30907655, 0.6411273, 0.49347365, -0.34386748, -0.7988986}, 2, 3})
}
