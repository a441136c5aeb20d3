package cl

import (
	"runtime"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// A MemObject is a buffer of bytes, an image or a pipe in device memory.
type MemObject struct {
	h       core.Handle
	context *Context
	kind    MemObjectType
	size    int        // what the caller may use; the driver's object can be larger
	parent  *MemObject // of a sub-buffer, or of an image over a buffer
	image   *imageShape

	hostAlignment int // see Context.hostAlignment
}

// MemFlag is a set of properties of a memory object.
type MemFlag int

// The first three say what kernels may do, the next three where the memory comes from, and the
// Host ones what the program may do. The SVM ones are for [NewSVM].
const (
	MemReadWrite MemFlag = 1 << iota
	MemWriteOnly
	MemReadOnly
	MemUseHostPtr
	MemAllocHostPtr
	MemCopyHostPtr
	_
	MemHostWriteOnly
	MemHostReadOnly
	MemHostNoAccess
	MemSVMFineGrainBuffer
	MemSVMAtomics
	MemKernelReadAndWrite
)

// String joins the flags' names with "|".
func (f MemFlag) String() string {
	return flagNames(f, `ReadWrite WriteOnly ReadOnly UseHostPtr AllocHostPtr CopyHostPtr _ HostWriteOnly
		HostReadOnly HostNoAccess SVMFineGrainBuffer SVMAtomics KernelReadAndWrite`)
}

// MemObjectType is a kind of memory object.
type MemObjectType int

// The kinds of memory object.
const (
	MemObjectTypeBuffer MemObjectType = opencl.CL_MEM_OBJECT_BUFFER + iota
	MemObjectTypeImage2D
	MemObjectTypeImage3D
	MemObjectTypeImage2DArray
	MemObjectTypeImage1D
	MemObjectTypeImage1DArray
	MemObjectTypeImage1DBuffer
	MemObjectTypePipe
)

// String is the constant's name without its prefix.
func (t MemObjectType) String() string {
	return enumName(t, MemObjectTypeBuffer, "Buffer Image2D Image3D Image2DArray Image1D Image1DArray Image1DBuffer Pipe")
}

func (m *MemObject) handle() *core.Handle { return &orEmpty(m).h }

func (m *MemObject) init(c *Context, id core.ID, kind MemObjectType, size int) *MemObject {
	m.context, m.kind, m.size = c, kind, size
	m.h.Init(id, core.Memory, c.counters)
	return m
}

// CreateEmptyBuffer makes a buffer of size bytes, whose contents are undefined.
//
// Prefer [NewBuffer], or [PooledBuffer] for scratch memory.
func (c *Context) CreateEmptyBuffer(flags MemFlag, size int) (*MemObject, error) {
	return c.CreateBufferUnsafe(flags, size, nil)
}

// CreateEmptyBufferFloat32 makes a buffer of size float32 values, whose contents are undefined.
//
// Prefer [NewBuffer], or [PooledBuffer] for scratch memory.
func (c *Context) CreateEmptyBufferFloat32(flags MemFlag, size int) (*MemObject, error) {
	bytes, err := byteCount(size, 4)
	if err != nil {
		return nil, wrap("create buffer", err)
	}
	return c.CreateEmptyBuffer(flags, bytes)
}

// CreateBuffer makes a buffer from data. flags must have MemCopyHostPtr or MemUseHostPtr.
//
// Prefer [BufferOf].
func (c *Context) CreateBuffer(flags MemFlag, data []byte) (*MemObject, error) {
	return c.CreateBufferUnsafe(flags, len(data), address(data))
}

// CreateBufferFloat32 is [Context.CreateBuffer] for float32 values.
//
// Prefer [BufferOf].
func (c *Context) CreateBufferFloat32(flags MemFlag, data []float32) (*MemObject, error) {
	return c.CreateBuffer(flags, asBytes(data))
}

// CreateBufferUnsafe makes a buffer from size bytes at dataPtr, which may be nil. With
// MemUseHostPtr, Go memory stays alive and in place until the driver has finished with it. On a
// CPU it must be aligned like the vectors that kernels see in it, or the launch is refused.
//
// Prefer [BufferOf] or [NewBuffer].
func (c *Context) CreateBufferUnsafe(flags MemFlag, size int, dataPtr unsafe.Pointer) (*MemObject, error) {
	m := new(MemObject)
	if err := c.createBuffer(m, nil, flags, size, dataPtr); err != nil {
		return nil, bare("create buffer", err)
	}
	return m, nil
}

// CreateBufferWithProperties makes a buffer of size bytes with an extension's properties. It needs
// OpenCL 3.0. data is nil, or holds at least size bytes.
func (c *Context) CreateBufferWithProperties(properties []Property, flags MemFlag, size int, data []byte) (*MemObject, error) {
	const op = "create buffer"
	if data != nil && len(data) < size {
		return nil, wrap(op, refuse(ErrInvalidValue, "data has %d bytes, and size is %d", len(data), size))
	}
	m := new(MemObject)
	if err := c.createBuffer(m, terminated(properties), flags, size, address(data)); err != nil {
		return nil, wrap(op, err)
	}
	return m, nil
}

func (c *Context) createBuffer(m *MemObject, properties []Property, flags MemFlag, size int, host unsafe.Pointer) error {
	if err := c.checkSize(size); err != nil {
		return err
	}
	id, err := c.allocate(size, func() (core.ID, error) {
		if properties != nil {
			return core.Create("clCreateBufferWithProperties", c.handle(), properties, flags, size, host)
		}
		return core.Create("clCreateBuffer", c.handle(), flags, size, host)
	})
	if err != nil {
		return err
	}
	m.init(c, id, MemObjectTypeBuffer, size).holdHost(flags, host)
	return nil
}

// holdHost pins memory that the driver uses for as long as the object exists.
func (m *MemObject) holdHost(flags MemFlag, host unsafe.Pointer) {
	if flags&MemUseHostPtr == 0 || host == nil {
		return
	}
	m.hostAlignment = m.context.hostAlignment(flags, uintptr(host))
	pinner := new(runtime.Pinner)
	pinner.Pin(host)
	if err := onDestroy("clSetMemObjectDestructorCallback", m.handle(), pinner.Unpin); err != nil {
		unpin(pinner, err)
	}
}

// CreateSubBuffer makes a buffer that is size bytes of m, from origin on. origin must be a multiple
// of the device's alignment, [Device.MemBaseAddrAlign]. Zero flags are inherited from m.
func (m *MemObject) CreateSubBuffer(flags MemFlag, origin, size int) (*MemObject, error) {
	const op = "create sub-buffer"
	if err := m.checkRange("origin", origin, size); err != nil {
		return nil, wrap(op, err)
	}
	if m.parent != nil {
		return nil, wrap(op, refuse(ErrInvalidMemObject, "the buffer is a sub-buffer itself; use its Parent"))
	}
	for _, d := range m.context.devices {
		if origin%d.alignment != 0 {
			return nil, wrap(op, refuse(ErrMisalignedSubBufferOffset,
				"origin %d is not a multiple of the device's alignment, %d bytes", origin, d.alignment))
		}
	}
	id, err := core.Create("clCreateSubBuffer", m.handle(), flags, opencl.CL_BUFFER_CREATE_TYPE_REGION, &[2]int{origin, size})
	if err != nil {
		return nil, wrap(op, err)
	}
	return (&MemObject{parent: m, hostAlignment: m.hostAlignment}).init(m.context, id, MemObjectTypeBuffer, size), nil
}

// Release gives up the object. The memory is freed when queued commands, kernels that have it as
// an argument, mappings and sub-buffers have finished with it.
func (m *MemObject) Release() { m.handle().Release() }

// Context is the context that the object was made in.
func (m *MemObject) Context() *Context { return orEmpty(m).context }

// Type says whether the object is a buffer, a pipe, or which kind of image.
func (m *MemObject) Type() MemObjectType { return orEmpty(m).kind }

// Size is the object's size in bytes.
func (m *MemObject) Size() int { return orEmpty(m).size }

// Parent is the buffer under a sub-buffer or an image, or nil.
func (m *MemObject) Parent() *MemObject { return orEmpty(m).parent }

func (m *MemObject) info(param int) query { return ask("clGetMemObjectInfo", m.handle(), param) }

// Flags is what the object was made with.
func (m *MemObject) Flags() (MemFlag, error) {
	return number[MemFlag, uint64](m.info(opencl.CL_MEM_FLAGS)).get()
}

// HostPtr is the address of the memory given with MemUseHostPtr, or zero.
func (m *MemObject) HostPtr() (uintptr, error) {
	return one[uintptr](m.info(opencl.CL_MEM_HOST_PTR)).get()
}

// MapCount is the driver's count of mappings, for debugging only.
func (m *MemObject) MapCount() (int, error) { return m.info(opencl.CL_MEM_MAP_COUNT).uint().get() }

// ReferenceCount is the driver's count of references, for debugging only.
func (m *MemObject) ReferenceCount() (int, error) {
	return m.info(opencl.CL_MEM_REFERENCE_COUNT).uint().get()
}

// Offset is where a sub-buffer starts in its parent, in bytes.
func (m *MemObject) Offset() (int, error) { return m.info(opencl.CL_MEM_OFFSET).size().get() }

// UsesSVMPointer reports whether the buffer was made over shared virtual memory.
func (m *MemObject) UsesSVMPointer() (bool, error) {
	return m.info(opencl.CL_MEM_USES_SVM_POINTER).bool().get()
}

// PropertyList reads back the properties that the object was made with. It needs OpenCL 3.0.
func (m *MemObject) PropertyList() ([]Property, error) {
	if m.Type() == MemObjectTypePipe {
		return ask("clGetPipeInfo", m.handle(), opencl.CL_PIPE_PROPERTIES).properties().get()
	}
	return m.info(opencl.CL_MEM_PROPERTIES).properties().get()
}
