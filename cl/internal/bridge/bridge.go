// Package bridge is what package cl offers to clgo's other packages, and to nobody else.
package bridge

import "errors"

// Unfilled is a cl.MemFlag with which cl.NewBuffer leaves the elements undefined. Filling them
// waits for the device, which a call with a deadline must not do.
const Unfilled = 1 << 30

// A Type is what a kernel's parameter holds or points to, once typedefs and enums are resolved.
type Type struct {
	Name    string // in OpenCL C, without qualifiers, the pointer and the lengths of arrays
	Scalar  string // the Go type, such as "float32"; empty for a struct or an unknown type
	Width   int    // 1 for a scalar, and more for a vector
	Sampler bool
}

// ParamType describes a parameter of a *cl.Kernel. Package cl sets it.
var ParamType func(kernel any, index int) Type

// Label makes a timeline show label for the launches of a *cl.Range. Package cl sets it.
var Label func(r any, label string)

// Retain is a second *cl.MemObject for the memory of a buffer's, which keeps it until it is released
// too. Package cl sets it.
var Retain func(mem any) (any, error)

// Thread identifies the calling thread of the operating system. Package cl sets it.
var Thread func() uintptr

// A Rewrite changes a program's binaries after the driver has compiled them. The program cache holds
// the outcome under the name, so a change to Apply needs a new one.
type Rewrite struct {
	Name  string
	Apply func(binary []byte) ([]byte, error)
}

// WithRewrite is the cl.BuildOption that applies a rewrite. Package cl sets it.
var WithRewrite func(Rewrite) any

// ErrRewrite is a binary that cannot be rewritten, or that the driver's compiler then refuses.
var ErrRewrite = errors.New("rewriting the binary failed")
