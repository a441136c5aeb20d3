package sort

import (
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

const (
	serialTileBits = 12
	serialTile     = 1 << serialTileBits
	vectorBytes    = 64
	maxVectors     = 512 // in a tile, and so the longest row that can be sorted in one lane
)

var vectorsSource = engine.NewSource(files, "sort_vectors.cl", engine.Constants{"RADIX_BITS": radixBits, "TILE_BITS": serialTileBits, "MAX_VECTORS": maxVectors})

func serialPrograms(t engine.Target, k kind) []engine.Program {
	if k.value == dtype.None {
		return []engine.Program{k.tileProgram(t)}
	}
	return []engine.Program{k.tileProgram(t), k.radixProgram(t)}
}

// lanes is how many words of sort_network.h a vector has.
func (k kind) lanes() int {
	if k.value == dtype.None {
		return vectorBytes / k.key.Size()
	}
	return vectorBytes / 8
}

// tileScratch has a row for each group that sorts tiles. Many units get no more groups than keep it
// small beside a large input.
func (j *job) tileScratch(c *engine.Call, tasks int) engine.View {
	const leastGroups, inputPerScratch = 16, 25
	bytes := (2*maxVectors + 1) * vectorBytes
	affordable := max(j.rows*j.width*j.key.Size()/inputPerScratch/bytes, leastGroups)
	return c.Alloc(dtype.Uint8, min(tasks, tasksPerUnit*c.Units, affordable), bytes)
}

// serially merges keys that are alone. Values would need more scratch memory for that, so their
// longer rows have a radix sort.
func serially(c *engine.Call, j *job) {
	if j.value != dtype.None && j.width > serialTile {
		bySerialChunks(c, j)
		return
	}
	kernels, merges := c.Build(j.tileProgram(c.Target)), j.merges(c.Target)
	j.inPasses(c, 1+merges, func(pass int, from, to Pairs) {
		if pass == 0 {
			j.sortTiles(c, kernels, j.wanted(to), j.width)
			return
		}
		run := serialTile << (pass - 1)
		piece := j.piece(c.Target, run)
		tasks := j.rows * engine.CeilDiv(j.width, piece)
		c.LaunchItems(kernels.Kernel("merge_runs"), tasks, j.args(tasks, from, to, run, piece)...)
	})
	if merges > 0 && j.key.IsFloat() {
		c.LaunchItems(kernels.Kernel("restore_rows"), j.rows, j.args(j.rows, j.in, j.out)...)
	}
}

// piece is how much of a merge of two runs a task makes. Finding where a piece starts takes a
// search, so pieces are as long as will stay in the cache and keep every unit busy.
func (j *job) piece(t engine.Target, run int) int {
	const maxPiece = 1 << 16
	piece := serialTile
	for piece < min(2*run, maxPiece) && piece*tasksPerUnit*t.Units < j.rows*j.width {
		piece *= 2
	}
	return piece
}
