package engine

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/bridge"
)

// NVIDIA's OpenCL compiles for the target sm_90, which refuses Hopper's own instructions, and no
// option changes that. But its binary is PTX, which is text. So a kernel writes those instructions
// as comments, with headers/hopper.h, and they are uncovered here.

// IsHopper reports whether the device can run a program that is marked as Hopper's. Later chips cannot,
// and the assembler of an earlier driver refuses so much local memory.
func (t Target) IsHopper() bool { return t.NVIDIA == 90 && t.Release >= 580 }

const hopperMark = "//hopper "

var (
	ptxTarget    = regexp.MustCompile(`(?m)^\.target sm_90\b`)
	ptxGroupSize = regexp.MustCompile(`(?m)^\s*\.reqntid\b`)
)

// forHopper builds kernels of which so many groups share a compute unit.
func forHopper(resident int) cl.BuildOption {
	apply := func(ptx []byte) ([]byte, error) { return rewriteForHopper(ptx, resident) }
	return bridge.WithRewrite(bridge.Rewrite{Name: fmt.Sprintf("hopper 1, for %d groups", resident), Apply: apply}).(cl.BuildOption)
}

// rewriteForHopper turns PTX for sm_90 into PTX for sm_90a, with the marked comments as code.
func rewriteForHopper(ptx []byte, resident int) ([]byte, error) {
	switch {
	case len(ptxTarget.FindAll(ptx, 2)) != 1:
		return nil, errors.New("it is not PTX for sm_90")
	case !bytes.Contains(ptx, []byte(hopperMark)):
		return nil, errors.New("the compiler has dropped the comments that hold Hopper's instructions")
	case !ptxGroupSize.Match(ptx):
		return nil, errors.New("no kernel in it has a fixed group size")
	}
	ptx = ptxTarget.ReplaceAll(ptx, []byte(".target sm_90a"))
	// Each group gets its whole share of the registers, which setmaxnreg can then deal out.
	ptx = ptxGroupSize.ReplaceAll(ptx, fmt.Appendf(nil, ".minnctapersm %d\n.reqntid", resident))
	return bytes.ReplaceAll(ptx, []byte(hopperMark), nil), nil
}
