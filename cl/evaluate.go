package cl

import (
	"context"
	"fmt"
	"strings"
)

// evaluate computes integer expressions of OpenCL C on the device. build compiles a kernel's code
// after whatever the expressions mention. They may use clgo_out as a global address.
func (q *CommandQueue) evaluate(ctx context.Context, expressions []string, build func(code string) (*Program, error)) ([]uint64, error) {
	var code strings.Builder
	code.WriteString("\n\n__kernel void clgo_evaluate(__global ulong *clgo_out) {\n")
	for i, expression := range expressions {
		fmt.Fprintf(&code, "clgo_out[%d] = %s;\n", i, expression)
	}
	program, err := build(code.String() + "}\n")
	if err != nil {
		return nil, err
	}
	defer program.Release()
	kernel, err := program.CreateKernel("clgo_evaluate")
	if err != nil {
		return nil, err
	}
	defer kernel.Release()
	out, err := NewBuffer[uint64](q.context, len(expressions))
	if err != nil {
		return nil, err
	}
	defer out.Release()
	if err := q.Launch(kernel, Grid(1), out); err != nil {
		return nil, err
	}
	return out.ReadAll(ctx, q)
}
