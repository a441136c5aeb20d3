package engine

import (
	"slices"

	"github.com/clgo-dev/clgo/cl"
)

// faults is where a scope's kernels report bad indices, with report_fault in headers/fault.h.
type faults struct {
	buffer   *cl.Buffer[int64] // a faultReport
	suspects []suspect
}

// A faultReport is whether there is a fault, the number of its suspect, and three values.
type faultReport [5]int64

// A suspect is an operation that could report a fault, and the words for it.
type suspect struct{ op, format string }

// Faults is the arguments for FAULT_PARAMETERS, and one more suspect for each further format. If
// the kernel reports a fault, the next wait gives an ErrIndex, whose text is the format with the
// three values. It names them as %[1]d and so on.
func (c *Call) Faults(formats ...string) []any {
	q := c.queue()
	if q == nil {
		return nil
	}
	c.scope.mu.Lock()
	args, err := c.scope.faults.add(q, c.op, formats)
	c.scope.mu.Unlock()
	c.Check(err)
	return args
}

func (f *faults) add(q *cl.CommandQueue, op string, formats []string) ([]any, error) {
	if f.buffer == nil {
		buffer, err := zeroed[int64](q, len(faultReport{}))
		if err != nil {
			return nil, err
		}
		f.buffer = buffer
	}
	args := []any{f.buffer}
	for _, format := range formats {
		s := suspect{op, format}
		if !slices.Contains(f.suspects, s) {
			f.suspects = append(f.suspects, s)
		}
		args = append(args, slices.Index(f.suspects, s))
	}
	return args, nil
}

func (s *Scope) currentFaults() faults {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.faults
}

// checkFaults waits for the kernels that could report a fault, if there were any.
func (c *Call) checkFaults() {
	q := c.queue()
	if q == nil {
		return
	}
	buffer := c.scope.currentFaults().buffer
	if buffer == nil {
		return
	}
	var report faultReport
	c.Check(buffer.Read(c.scope.ctx, q, 0, report[:]))
	if c.OK() && report[0] != 0 {
		s := c.scope.currentFaults().suspects[report[1]]
		c.Check(Blame(s.op, Refuse(ErrIndex, s.format, report[2], report[3], report[4])))
	}
}
