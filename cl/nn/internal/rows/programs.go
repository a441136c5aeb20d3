package rows

import (
	"embed"
	"fmt"
	"sync"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed *.cl *.h
var files embed.FS

const (
	heldBytes = 128  // of a row, that a GPU's work-item keeps in registers
	wideItems = 1024 // in the largest of NVIDIA's groups
)

var source = engine.NewSource(files, "rows.cl", engine.Constants{
	"SOFTMAX": int(Softmax), "LOG_SOFTMAX": int(LogSoftmax), "LAYER_NORM": int(LayerNorm), "RMS_NORM": int(RMSNorm),
	"HELD_BYTES": heldBytes,
})

// pieceOf is the elements that a work-item reads as one vector.
func pieceOf(t engine.Target, element dtype.Type) int {
	switch {
	case t.Serial:
		return 16
	case element == dtype.Float16:
		return 8
	}
	return engine.Quad
}

// A menu is the programs for a kind of job. The last two have groups of mostItems.
type menu struct {
	held, heldWidely, streamed engine.Program
	mostItems                  int
}

type menuKey struct {
	kind
	piece  int
	nvidia bool
}

var menus sync.Map // from a menuKey to its *menu, which is slow to write down

func menuOf(t engine.Target, k kind) *menu {
	key := menuKey{k, pieceOf(t, k.t), t.NVIDIA != 0}
	if known, ok := menus.Load(key); ok {
		return known.(*menu)
	}
	program := func(streams bool, items int) engine.Program {
		macros := fmt.Sprintf("OPERATION=%d PIECE=%d STREAMS=%d GROUP_ITEMS=%d", k.Operation, key.piece, engine.Bit(streams), items)
		return engine.Program{Source: source, T: k.t.Arithmetic(), U: k.t, Views: 2, Macros: macros}
	}
	m := &menu{held: program(false, engine.GroupItems), mostItems: t.Items()}
	m.held.Resident = wideItems / engine.GroupItems
	if key.nvidia {
		m.mostItems = wideItems
	}
	m.heldWidely, m.streamed = program(false, m.mostItems), program(true, m.mostItems)
	menus.Store(key, m)
	return m
}

func programsOf(t engine.Target, k kind) []engine.Program {
	m := menuOf(t, k)
	switch {
	case t.Serial:
		return []engine.Program{m.streamed}
	case t.NVIDIA == 0:
		return []engine.Program{m.held, m.streamed}
	}
	return []engine.Program{m.held, m.heldWidely, m.streamed}
}
