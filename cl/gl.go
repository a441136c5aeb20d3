package cl

import (
	"cmp"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// The properties that tie a context to one of OpenGL's, for [WithProperties]. clgo does not link to
// OpenGL: the values come from the program's own binding, and the driver trusts them.
const (
	ContextGL ContextPropertyName = opencl.CL_GL_CONTEXT_KHR + iota
	ContextEGLDisplay
	ContextGLXDisplay
	ContextWGLDeviceContext
	ContextCGLShareGroup
)

// GLObjectType is the kind of OpenGL object behind a memory object.
type GLObjectType int

// The kinds of OpenGL object.
const (
	GLObjectBuffer         GLObjectType = opencl.CL_GL_OBJECT_BUFFER
	GLObjectTexture2D      GLObjectType = opencl.CL_GL_OBJECT_TEXTURE2D
	GLObjectTexture3D      GLObjectType = opencl.CL_GL_OBJECT_TEXTURE3D
	GLObjectRenderbuffer   GLObjectType = opencl.CL_GL_OBJECT_RENDERBUFFER
	GLObjectTexture2DArray GLObjectType = opencl.CL_GL_OBJECT_TEXTURE2D_ARRAY
	GLObjectTexture1D      GLObjectType = opencl.CL_GL_OBJECT_TEXTURE1D
	GLObjectTexture1DArray GLObjectType = opencl.CL_GL_OBJECT_TEXTURE1D_ARRAY
	GLObjectTextureBuffer  GLObjectType = opencl.CL_GL_OBJECT_TEXTURE_BUFFER
)

// String is the constant's name without its prefix.
func (t GLObjectType) String() string {
	return enumName(t, GLObjectBuffer, `Buffer Texture2D Texture3D Renderbuffer _ _ _ _ _ _ _ _ _ _
		Texture2DArray Texture1D Texture1DArray TextureBuffer`)
}

func (n ContextPropertyName) isGL() bool { return n >= ContextGL && n <= ContextCGLShareGroup }
func (d *Device) hasGLSharing() bool     { return d.HasExtension("cl_khr_gl_sharing") }

// checkGL comes before every call of the extension, which other drivers leave as null pointers.
func (c *Context) checkGL() error {
	if c == nil {
		return released(core.Context)
	}
	if !slices.ContainsFunc(c.devices, (*Device).hasGLSharing) {
		return lacks("OpenGL sharing")
	}
	return nil
}

// GLDevices lists the platform's devices that can share with the OpenGL context in properties.
func (p *Platform) GLDevices(properties ...ContextProperty) ([]*Device, error) {
	const op = "list OpenGL devices"
	devices, err := p.devices(DeviceTypeAll)
	if err != nil {
		return nil, wrap(op, err)
	}
	if !slices.ContainsFunc(devices, (*Device).hasGLSharing) {
		return nil, wrap(op, lacks("OpenGL sharing"))
	}
	raws := list[uintptr](ask("clGetGLContextInfoKHR", p.propertyList(properties), opencl.CL_DEVICES_FOR_GL_CONTEXT_KHR))
	return slices.DeleteFunc(devices, func(d *Device) bool { return !slices.Contains(raws.value, d.raw) }), wrap(op, raws.err)
}

// CreateFromGLBuffer shares an OpenGL buffer. Like every call that names an OpenGL object, it needs
// the OpenGL context to be current on the goroutine's locked thread.
func (c *Context) CreateFromGLBuffer(flags MemFlag, buffer uint32) (*MemObject, error) {
	return c.fromGL("clCreateFromGLBuffer", flags, buffer)
}

// CreateFromGLTexture shares one level of an OpenGL texture, as an image.
func (c *Context) CreateFromGLTexture(flags MemFlag, target uint32, level int32, texture uint32) (*MemObject, error) {
	return c.fromGL("clCreateFromGLTexture", flags, target, level, texture)
}

// CreateFromGLRenderbuffer shares an OpenGL renderbuffer, as a 2D image.
func (c *Context) CreateFromGLRenderbuffer(flags MemFlag, renderbuffer uint32) (*MemObject, error) {
	return c.fromGL("clCreateFromGLRenderbuffer", flags, renderbuffer)
}

func (c *Context) fromGL(entry string, args ...any) (*MemObject, error) {
	const op = "share OpenGL object"
	if err := cmp.Or(c.has(), c.checkGL()); err != nil {
		return nil, wrap(op, err)
	}
	id, err := core.Create(entry, append([]any{c.handle()}, args...)...)
	if err != nil {
		return nil, wrap(op, err)
	}
	m, err := c.describeMem(id)
	return m, wrap(op, err)
}

// GLObjectInfo returns the kind and name of the OpenGL object behind m.
func (m *MemObject) GLObjectInfo() (GLObjectType, uint32, error) {
	var kind, name uint32
	err := m.Context().checkGL()
	if err == nil {
		_, err = core.Call("clGetGLObjectInfo", m.handle(), &kind, &name)
	}
	return GLObjectType(kind), name, wrap("query", err)
}

// GLTextureInfo returns the target and level of the OpenGL texture behind m.
func (m *MemObject) GLTextureInfo() (target uint32, level int32, err error) {
	if err := m.Context().checkGL(); err != nil {
		return 0, 0, wrap("query", err)
	}
	t := one[uint32](ask("clGetGLTextureInfo", m.handle(), opencl.CL_GL_TEXTURE_TARGET))
	l := one[int32](ask("clGetGLTextureInfo", m.handle(), opencl.CL_GL_MIPMAP_LEVEL))
	return t.value, l.value, wrap("query", cmp.Or(t.err, l.err))
}

// EnqueueAcquireGLObjects takes shared objects from OpenGL, which must have finished with them.
func (q *CommandQueue) EnqueueAcquireGLObjects(objects []*MemObject, after []*Event) (*Event, error) {
	e, err := q.handOver("clEnqueueAcquireGLObjects", objects, after)
	return e, wrap("enqueue acquire", err)
}

// EnqueueReleaseGLObjects gives shared objects back to OpenGL.
func (q *CommandQueue) EnqueueReleaseGLObjects(objects []*MemObject, after []*Event) (*Event, error) {
	e, err := q.handOver("clEnqueueReleaseGLObjects", objects, after)
	return e, wrap("enqueue release", err)
}

func (q *CommandQueue) handOver(entry string, objects []*MemObject, after []*Event) (*Event, error) {
	if err := q.Context().checkGL(); err != nil {
		return nil, err
	}
	if len(objects) == 0 {
		return nil, errNoObjects
	}
	return q.enqueue(command{after: after}, entry, handles(objects))
}
