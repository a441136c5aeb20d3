package engine

import (
	"runtime"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/bridge"
)

// A temp is a function in progress whose arrays go when it returns.
//
// Other goroutines may use the scope meanwhile, and their arrays must stay. Go gives goroutines no
// names, so the function has a thread to itself, and the thread tells whose a new array is.
type temp struct{ thread uintptr }

// Temp runs f, and then frees what this goroutine made in it, but for the block that f returns.
func (s *Scope) Temp(f func() *Block) {
	if s == nil {
		f()
		return
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	t := &temp{bridge.Thread()}
	s.mu.Lock()
	s.temps = append(s.temps, t)
	s.mu.Unlock()

	var result *Block
	defer func() { s.endTemp(t, result) }()
	result = f()
}

func (s *Scope) endTemp(t *temp, result *Block) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.temps = slices.DeleteFunc(s.temps, func(other *temp) bool { return other == t })
	for i := len(s.blocks) - 1; i >= 0; i-- {
		switch b := s.blocks[i]; {
		case b.temp != t:
		case b == result:
			b.temp = s.innermostTemp(t.thread)
		default:
			s.remove(b, s.calls == 0)
		}
	}
}

func (s *Scope) addToTemp(b *Block) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b.temp = s.innermostTemp(bridge.Thread())
}

// innermostTemp is nil if the thread is in none. The caller holds mu.
func (s *Scope) innermostTemp(thread uintptr) *temp {
	for _, t := range slices.Backward(s.temps) {
		if t.thread == thread {
			return t
		}
	}
	return nil
}
