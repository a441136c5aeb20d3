package cl

import (
	"cmp"
	"math"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// CreatePipe makes a queue of up to maxPackets packets, each of packetSize bytes, that only kernels
// can read and write.
func (c *Context) CreatePipe(packetSize, maxPackets int) (*MemObject, error) {
	const op = "create pipe"
	if err := c.needs("pipes", func(d *Device) bool { return d.MaxPipeArgs() != 0 }); err != nil {
		return nil, wrap(op, err)
	}
	size, fits := mulAdd(packetSize, maxPackets, 0)
	if !fits || size == 0 || max(packetSize, maxPackets) > math.MaxInt32 {
		return nil, wrap(op, refuse(ErrInvalidPipeSize, "packetSize %d or maxPackets %d is out of range", packetSize, maxPackets))
	}
	id, err := c.allocate(size, func() (core.ID, error) {
		return core.Create("clCreatePipe", c.handle(), 0, packetSize, maxPackets, nil)
	})
	if err != nil {
		return nil, wrap(op, err)
	}
	return new(MemObject).init(c, id, MemObjectTypePipe, size), nil
}

// PipeInfo returns the size of a pipe's packets, and how many it holds.
func (m *MemObject) PipeInfo() (packetSize, maxPackets int, err error) {
	if m.handle().Live() && m.kind != MemObjectTypePipe {
		return 0, 0, wrap("query", refuse(ErrInvalidMemObject, "the memory object is of type %v, and a pipe is needed", m.kind))
	}
	size := ask("clGetPipeInfo", m.handle(), opencl.CL_PIPE_PACKET_SIZE).uint()
	count := ask("clGetPipeInfo", m.handle(), opencl.CL_PIPE_MAX_PACKETS).uint()
	return size.value, count.value, wrap("query", cmp.Or(size.err, count.err))
}
