package engine

// Many algorithms read their input in one launch to plan the next, as a radix sort counts before it
// moves. If another goroutine's write came between the two, the second could leave its buffers. So a
// scope's calls take turns: one that writes to an existing array has the scope to itself, and the
// others share it.
//
// A call gives up its turn while it waits for the device, which may itself be waiting for the
// goroutine that wants to write. So an input may have changed after Wait, Upload or Download.

// BeginWriting is Begin for an operation that writes to an array which it did not make.
func (c *Call) BeginWriting(s *Scope, op string, owner any) {
	c.writes = true
	c.Begin(s, op, owner)
}

func (c *Call) takeTurn() {
	switch {
	case c.scope == nil:
	case c.writes:
		c.scope.turn.Lock()
	default:
		c.scope.turn.RLock()
	}
}

func (c *Call) endTurn() {
	switch {
	case c.scope == nil:
	case c.writes:
		c.scope.turn.Unlock()
	default:
		c.scope.turn.RUnlock()
	}
}
