// Package sort is a stable sort of the rows of a matrix, in the order of key.h. It merges, or for
// the longest rows it is a radix sort, a byte at a time.
package sort

import (
	"embed"
	"math/bits"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed *.cl *.h
var files embed.FS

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
	onlyValues  bool // whether a strategy may leave the sorted keys out
	places      int  // how many of a key's low bytes can differ
}

var algorithm = engine.Algorithm[kind, *job]{Name: "sort", Strategies: []engine.Strategy[kind, *job]{
	{Name: "merging", Serves: engine.OnGroups[kind], Suits: suitsMerging, Programs: mergePrograms, Run: byMerging},
	{
		Name:   "look-back",
		Serves: engine.OnNVIDIA[kind],
		Programs: func(t engine.Target, k kind) []engine.Program {
			return append(radixPrograms(t, k), elementwise.FillProgram(dtype.Uint64))
		},
		Run: bySweeps,
	},
	{
		Name:     "chunks",
		Serves:   func(t engine.Target, _ kind) bool { return !t.Serial && t.NVIDIA == 0 },
		Programs: radixPrograms,
		Run:      byChunks,
	},
	{Name: engine.Serial, Serves: engine.OnSerial[kind], Programs: serialPrograms, Run: serially},
}}

// Rows returns new arrays in which each row is sorted.
func Rows(c *engine.Call, in Pairs, descending bool) Pairs {
	return run(c, &job{in: in, descending: descending, places: in.Keys.Type.Size()})
}

// Order returns the columns of each row's keys in sorted order, as int32.
func Order(c *engine.Call, keys engine.View, descending bool) engine.View {
	sorted := run(c, &job{in: WithColumns(keys), descending: descending, onlyValues: true, places: keys.Type.Size()})
	c.Drop(sorted.Keys)
	return sorted.Values
}

// SmallKeys is Rows in rising order for integer keys that need fewer passes, because they differ only
// in bits up to the highest of largest. Unsigned keys of at most largest do.
func SmallKeys(c *engine.Call, in Pairs, largest int) Pairs {
	return run(c, &job{in: in, places: max(engine.CeilDiv(bits.Len(uint(largest)), radixBits), 1)})
}

// Programs is what a sort of keys and values of these types needs, for a strategy that may call it.
func Programs(t engine.Target, key, value dtype.Type) []engine.Program {
	return algorithm.Programs(t, kind{key, value})
}

// describe fills in what follows from the input.
func (j *job) describe() {
	j.kind = kind{j.in.Keys.Type, j.in.Values.Type}
	j.rows, j.width = j.in.Keys.Shape[0], j.in.Keys.Shape[1]
}

func run(c *engine.Call, j *job) Pairs {
	j.describe()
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

// program is a file's kernels for this kind, which serve every length.
func (k kind) program(source *engine.Source, macros string) engine.Program {
	p := engine.Program{Source: source, T: k.key, Macros: macros}
	if k.value != dtype.None {
		p.U = k.value.Bits()
	}
	return p
}

// inPasses runs passes that write to scratch and to out in turn, and the last to out.
func (j *job) inPasses(c *engine.Call, passes int, pass func(number int, from, to Pairs)) {
	targets := [2]Pairs{j.out}
	if passes > 1 {
		targets[1] = allocLike(c, j.in)
	}
	from := j.in
	for number := range passes {
		to := targets[(passes-1-number)%2]
		pass(number, from, to)
		from = to
	}
	c.Drop(targets[1].Keys, targets[1].Values)
}

// args is the arguments for SORT_PARAMETERS in sort.h, and any that follow them.
func (j *job) args(tasks int, from, to Pairs, more ...any) []any {
	return append([]any{tasks, from.Keys.Mem, from.Keys.Offset, pointer(from.Values), from.Values.Offset,
		pointer(to.Keys), pointer(to.Values), j.width, engine.Bit(j.descending)}, more...)
}

// pointer is a view as a kernel argument, which is null if it has no memory.
func pointer(v engine.View) any {
	if v.Block == nil {
		return nil
	}
	return v.Mem
}
