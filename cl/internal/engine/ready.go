package engine

import (
	"sync"
	"sync/atomic"
)

// readyKinds holds the strategies of the kinds of job whose programs are all built.
type readyKinds struct {
	all sync.Map // from a readyKey to an *any that holds its *readyKind

	// Hashing a key takes a tenth of a launch's time. Comparing it with a few that were used lately is faster.
	lately [16]atomic.Pointer[any]
	turn   atomic.Uint32
}

type readyKey[K comparable, J any] struct {
	algorithm *Algorithm[K, J]
	target    Target
	kind      K
}

type readyKind[K comparable, J any] struct {
	key        readyKey[K, J]
	strategies []Strategy[K, J]
}

func (key *readyKey[K, J]) add(kinds *readyKinds, strategies []Strategy[K, J]) {
	var entry any = &readyKind[K, J]{*key, strategies}
	kinds.all.Store(*key, &entry)
}

// find returns nil if the kind is not ready.
func (key *readyKey[K, J]) find(kinds *readyKinds) []Strategy[K, J] {
	for i := range kinds.lately {
		if entry := kinds.lately[i].Load(); entry != nil {
			if known, ok := (*entry).(*readyKind[K, J]); ok && known.key == *key {
				return known.strategies
			}
		}
	}
	found, ok := kinds.all.Load(*key)
	if !ok {
		return nil
	}
	entry := found.(*any)
	kinds.lately[kinds.turn.Add(1)%uint32(len(kinds.lately))].Store(entry)
	return (*entry).(*readyKind[K, J]).strategies
}
