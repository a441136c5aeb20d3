// Package sort is a stable sort of the rows of a matrix, in the order of key.h. Short rows are
// sorted whole, and longer ones by a radix sort, a byte at a time.
package sort

import (
	"embed"
	"math/bits"
	"strconv"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed *.cl *.h
var files embed.FS

const (
	radixBits      = 8
	radix          = 1 << radixBits // also engine.GroupItems, since a group has an item for each digit
	serialShortRow = 64
	groupShortRow  = 2048

	// MinChunk is enough elements that their digit counts take little memory and time beside them.
	MinChunk = 1 << 15
)

var (
	serialSource = engine.NewSource(files, "sort_serial.cl", engine.Constants{"RADIX_BITS": radixBits, "SHORT_ROW": serialShortRow})
	groupsSource = engine.NewSource(files, "sort_groups.cl", engine.Constants{"RADIX_BITS": radixBits, "SHORT_ROW": groupShortRow})
)

// Pairs is a packed matrix of keys and what moves with them: nothing if Values has no type, and the
// keys' columns if it has a type but no memory.
type Pairs struct{ Keys, Values engine.View }

// WithColumns is the pairs of keys and their columns, as int32.
func WithColumns(keys engine.View) Pairs { return Pairs{keys, engine.View{Type: dtype.Int32}} }

// A kind is the types of the keys and of the values, which may be None.
type kind struct{ key, value dtype.Type }

type job struct {
	kind
	in, out     Pairs
	rows, width int
	descending  bool
	places      int // how many of a key's low bytes can differ
}

var algorithm = engine.Algorithm[kind, *job]{Name: "sort", Strategies: []engine.Strategy[kind, *job]{
	{
		Name:   "look-back",
		Serves: engine.OnNVIDIA[kind],
		Suits:  func(_ engine.Target, j *job) bool { return j.width > MinChunk },
		Programs: func(t engine.Target, k kind) []engine.Program {
			return append(programs(t, k), elementwise.FillProgram(dtype.Uint64))
		},
		Run: bySweeps,
	},
	{Name: engine.Groups, Serves: engine.OnGroups[kind], Programs: programs, Run: onGroups},
	{Name: engine.Serial, Serves: engine.OnSerial[kind], Programs: programs, Run: serially},
}}

// Rows returns new arrays in which each row is sorted.
func Rows(c *engine.Call, in Pairs, descending bool) Pairs {
	return run(c, &job{in: in, descending: descending, places: in.Keys.Type.Size()})
}

// SmallKeys is Rows in rising order for unsigned keys of at most largest, which need fewer passes.
func SmallKeys(c *engine.Call, in Pairs, largest int) Pairs {
	return run(c, &job{in: in, places: max(engine.CeilDiv(bits.Len(uint(largest)), radixBits), 1)})
}

// Programs is what a sort of keys and values of these types needs, for a strategy that may call it.
func Programs(t engine.Target, key, value dtype.Type) []engine.Program {
	return algorithm.Programs(t, kind{key, value})
}

func run(c *engine.Call, j *job) Pairs {
	j.kind = kind{j.in.Keys.Type, j.in.Values.Type}
	j.rows, j.width = j.in.Keys.Shape[0], j.in.Keys.Shape[1]
	if j.in.Values.Type != dtype.None && j.in.Values.Block == nil {
		c.Indexable(j.width)
	}
	j.out = allocLike(c, j.in)
	algorithm.Run(c, j.kind, j)
	return j.out
}

func allocLike(c *engine.Call, p Pairs) Pairs {
	out := Pairs{Keys: c.Alloc(p.Keys.Type, p.Keys.Shape...)}
	if p.Values.Type != dtype.None {
		out.Values = c.Alloc(p.Values.Type, p.Keys.Shape...)
	}
	return out
}

func programs(t engine.Target, k kind) []engine.Program { return []engine.Program{k.program(t)} }

// program holds the kernels for every length.
func (k kind) program(t engine.Target) engine.Program {
	p := engine.Program{Source: serialSource, T: k.key}
	if k.value != dtype.None {
		p.U = k.value.Bits()
	}
	if !t.Serial {
		p.Source, p.Macros = groupsSource, "PER_ITEM="+strconv.Itoa(k.perItem(t))
	}
	return p
}

// perItem is how many elements of a tile a work-item holds in registers. The numbers for
// 32 bits were timed on an H100, and neighbouring numbers differ by up to a quarter.
func (k kind) perItem(t engine.Target) int {
	switch {
	case t.NVIDIA == 0:
		return 8
	case k.key.Size() == 8 || k.value.Size() == 8:
		return 16
	case k.value != dtype.None:
		return 20
	}
	return 32
}

// args is the arguments for SORT_PARAMETERS in sort.h, and any that follow them.
func (j *job) args(tasks int, from, to Pairs, more ...any) []any {
	return append([]any{tasks, from.Keys.Mem, from.Keys.Offset, from.valueArg(), from.Values.Offset,
		to.Keys.Mem, to.valueArg(), j.width, engine.Bit(j.descending)}, more...)
}

// valueArg is the values as a kernel argument, which may be a null pointer.
func (p Pairs) valueArg() any {
	if p.Values.Block == nil {
		return nil
	}
	return p.Values.Mem
}

func serially(c *engine.Call, j *job) {
	if j.width > serialShortRow {
		byChunks(c, j)
	} else if j.width > 0 {
		c.LaunchItems(c.Kernels(j.program(c.Target))["sort_short_rows"], j.rows, j.args(j.rows, j.in, j.out)...)
	}
}

func onGroups(c *engine.Call, j *job) {
	if j.width > groupShortRow {
		byChunks(c, j)
	} else if j.width > 0 {
		widthBits := bits.Len(uint(j.width - 1))
		groups := engine.CeilDiv(j.rows, groupShortRow>>widthBits)
		c.Launch(c.Kernels(j.program(c.Target))["sort_short_rows"], groups, j.args(j.rows, j.in, j.out, widthBits)...)
	}
}
