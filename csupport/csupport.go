// Package csupport is clgo's C++ core, as a package so that the go command builds it.
// It has no Go API: import github.com/clgo-dev/clgo/cl.
package csupport

import _ "embed"

// Other packages include this header. Embedding it makes the build cache see an edit to it.
//
//go:embed abi.h
var _ string
