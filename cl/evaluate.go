package cl

import (
	"context"
	"fmt"
	"strings"
)

// evaluator is a kernel that computes integer expressions of OpenCL C. It goes after whatever they
// mention, and they may use clgo_out as a global address.
func evaluator(expressions []string) string {
	var code strings.Builder
	code.WriteString("\n\n__kernel void clgo_evaluate(__global ulong *clgo_out) {\n")
	for i, expression := range expressions {
		fmt.Fprintf(&code, "clgo_out[%d] = %s;\n", i, expression)
	}
	return code.String() + "}\n"
}

// evaluate runs a program's evaluator, which has this many expressions.
func (q *CommandQueue) evaluate(ctx context.Context, program *Program, count int) ([]uint64, error) {
	kernel, err := program.CreateKernel("clgo_evaluate")
	if err != nil {
		return nil, err
	}
	defer kernel.Release()
	out, err := NewBuffer[uint64](q.context, count)
	if err != nil {
		return nil, err
	}
	defer out.Release()
	if err := q.Launch(kernel, Grid(1), out); err != nil {
		return nil, err
	}
	return out.ReadAll(ctx, q)
}
