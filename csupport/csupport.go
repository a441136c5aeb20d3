// Package csupport is clgo's C++ core, as a package so that the go command builds it.
// It has no Go API: import github.com/clgo-dev/clgo/cl.
package csupport

import "embed"

// Embedding the sources makes go mod vendor copy their folder, and makes the build cache see an edit
// to them, also in the packages that include a header.
//
//go:embed *.h *.hpp src
var _ embed.FS
