package array

import "github.com/clgo-dev/clgo/cl"

// faultBuffer is where a kernel reports an index that is out of range, with report_fault: whether
// there is one, the index, and the length that it missed.
func (c *call) faultBuffer() *cl.Buffer[int64] {
	if !c.ok() {
		return nil
	}
	c.mu.Lock()
	var err error
	if c.faults == nil && !c.ended {
		if c.faults, err = cl.PooledBuffer[int64](c.queue, 3); err == nil {
			err = c.faults.Fill(c.queue, 0)
		}
	}
	faults := c.faults
	c.mu.Unlock()
	c.check(err)
	return faults
}

// checkFaults waits for the kernels that could report a fault, if there were any.
func (c *call) checkFaults() {
	c.mu.Lock()
	faults := c.faults
	c.mu.Unlock()
	if faults == nil || !c.ok() {
		return
	}
	var report [3]int64
	c.check(faults.Read(c.ctx, c.queue, 0, report[:]))
	c.require(report[0] == 0, ErrIndex, "a gather or scatter met the index %d, and the length is %d", report[1], report[2])
}
