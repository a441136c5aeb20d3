package matmul_test

import (
	"fmt"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

// sixteenths is a matrix whose products have exact sums, in any order.
func sixteenths(s *array.Scope, rows, columns int) *array.Array[float32] {
	values := make([]float32, rows*columns)
	for i := range values {
		values[i] = float32(i%23*(i%7)%11-5) / 16
	}
	return array.From(s, values, rows, columns)
}

func TestMathAfterAProductHasTheValuesOfMap(t *testing.T) {
	q := cltest.Open(t)
	if q.Device().Type()&cl.DeviceTypeGPU != 0 {
		t.Skip("only a CPU calls math functions on vectors")
	}
	e, err := array.NewEngine(q.Context())
	check.OK(t, err)
	defer e.Release()
	s, err := e.Begin(t.Context())
	check.OK(t, err)
	defer s.End()

	f := array.Define[float32]("sum, bias", "erf(sum) + log(1 + fabs(sum + bias))")
	for _, size := range [][3]int{{1, 9, 1100}, {29, 7, 35}, {50, 3, 300}, {70, 5, 3}, {7, 300, 20}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			a, b, bias := sixteenths(s, size[0], size[1]), sixteenths(s, size[1], size[2]), sixteenths(s, 1, size[2])
			got, err := array.MatMul(s, a, b, array.Then(f, bias)).Read(s)
			check.OK(t, err)
			want, err := f.Map(s, array.MatMul(s, a, b), bias).Read(s)
			check.OK(t, err)
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("element %d is %v, and Map gives %v", i, got[i], want[i])
				}
			}
		})
	}
}
