package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// defineTile makes the macros of headers/tile.h.
func (f *Formula) defineTile(m *macros) {
	var types []string
	for _, element := range f.Inputs {
		if element != dtype.None {
			types = append(types, fmt.Sprintf("X(%s, %s)", element.C(), wordOf(element).C()))
		}
	}
	slices.Sort(types)
	m.define("TILE", "ROOM")
	m.define("EACH_ELEMENT_TYPE(X)", strings.Join(slices.Compact(types), " ")+" ")
	m.define("READS_HALVES", slices.Contains(f.Inputs[:], dtype.Float16))
	// Any and All reduce such a formula, and no other operator than Min and Max may.
	m.define("TRUTH_VALUES", f.Builtin == "p0" && f.Params[0] == dtype.Bool)
}

// wordOf is the integer type whose vectors move elements of type t, if those are no larger.
func wordOf(t dtype.Type) dtype.Type {
	if t.Size() > dtype.Uint64.Size() {
		return dtype.Uint64
	}
	return t.Bits()
}
