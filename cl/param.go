package cl

import (
	"cmp"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// ArgInfo describes one of a kernel's parameters.
type ArgInfo struct {
	Name string
	// TypeName is like "float*" or "uint", without qualifiers. A typedef keeps its own name.
	TypeName                        string
	Address                         AddressSpace
	Access                          ArgAccess
	Const, Restrict, Volatile, Pipe bool
}

// An AddressSpace is where a parameter points. A parameter that is no pointer is private.
type AddressSpace int

// The address spaces of OpenCL C.
const (
	AddressGlobal AddressSpace = opencl.CL_KERNEL_ARG_ADDRESS_GLOBAL + iota
	AddressLocal
	AddressConstant
	AddressPrivate
)

// String is the space's keyword.
func (a AddressSpace) String() string {
	return enumName(a, AddressGlobal, "global local constant private")
}

// ArgAccess is what a kernel may do with an image or pipe.
type ArgAccess int

// The access qualifiers. Every other kind of parameter has ArgAccessNone.
const (
	ArgAccessReadOnly ArgAccess = opencl.CL_KERNEL_ARG_ACCESS_READ_ONLY + iota
	ArgAccessWriteOnly
	ArgAccessReadWrite
	ArgAccessNone
)

// String is the constant's name without its prefix.
func (a ArgAccess) String() string {
	return enumName(a, ArgAccessReadOnly, "ReadOnly WriteOnly ReadWrite None")
}

// String is the declaration, like "global float* x".
func (a ArgInfo) String() string {
	if a.Address == AddressPrivate || a.Access != ArgAccessNone {
		return a.TypeName + " " + a.Name
	}
	return fmt.Sprintf("%v %s %s", a.Address, a.TypeName, a.Name)
}

// A paramClass is what kind of argument a parameter takes.
type paramClass uint8

const (
	takesValue paramClass = iota
	takesBuffer
	takesLocal
	takesImage
	takesPipe
	takesSampler
	takesQueue
	takesObject  // there is no argument info, and it is local memory, an image, a pipe or a sampler
	takesNothing // the driver has misread the parameter, and would crash on any argument
)

type param struct {
	paramType
	lastPlan atomic.Pointer[plan] // spares the next launch from checking the same type again
}

var imageTypes = map[string]MemObjectType{
	"image1d_t": MemObjectTypeImage1D, "image1d_array_t": MemObjectTypeImage1DArray,
	"image1d_buffer_t": MemObjectTypeImage1DBuffer, "image2d_t": MemObjectTypeImage2D,
	"image2d_array_t": MemObjectTypeImage2DArray, "image3d_t": MemObjectTypeImage3D,
}

func (k *Kernel) argInfo(index int) (ArgInfo, error) {
	if known := k.params[index].info; known.Name != "" {
		return known, nil
	}
	info := func(param int) query { return ask("clGetKernelArgInfo", k.handle(), index, param) }
	space := number[AddressSpace, uint32](info(opencl.CL_KERNEL_ARG_ADDRESS_QUALIFIER))
	access := number[ArgAccess, uint32](info(opencl.CL_KERNEL_ARG_ACCESS_QUALIFIER))
	typeName := info(opencl.CL_KERNEL_ARG_TYPE_NAME).string()
	qualifiers := info(opencl.CL_KERNEL_ARG_TYPE_QUALIFIER).ulong()
	name := info(opencl.CL_KERNEL_ARG_NAME).string()
	if err := cmp.Or(space.err, access.err, typeName.err, qualifiers.err, name.err); err != nil {
		return ArgInfo{}, err
	}
	return ArgInfo{
		Name:     sourceName(name.value),
		TypeName: typeName.value,
		Address:  space.value,
		Access:   access.value,
		Const:    qualifiers.value&opencl.CL_KERNEL_ARG_TYPE_CONST != 0,
		Restrict: qualifiers.value&opencl.CL_KERNEL_ARG_TYPE_RESTRICT != 0,
		Volatile: qualifiers.value&opencl.CL_KERNEL_ARG_TYPE_VOLATILE != 0,
		Pipe:     qualifiers.value&opencl.CL_KERNEL_ARG_TYPE_PIPE != 0,
	}, nil
}

// load fills in p from the kernel's argument info, or else by probing.
func (p *param) load(k *Kernel, index int) (err error) {
	p.alignment = func() int { return 0 }
	p.info, err = k.argInfo(index)
	if is(err, ErrKernelArgInfoNotAvailable, ErrUnsupported) {
		return p.probe(k, index)
	} else if err != nil {
		return err
	}
	name := p.info.TypeName
	switch {
	case p.info.Pipe:
		p.class = takesPipe
	case p.info.Access != ArgAccessNone || imageTypes[name] != 0:
		p.class, p.image = takesImage, imageTypes[name]
	case name == "sampler_t":
		p.class = takesSampler
	case name == "queue_t":
		p.class = takesQueue
	case p.info.Address == AddressLocal:
		p.class = takesLocal
	case p.info.Address != AddressPrivate:
		p.class = takesBuffer
	}
	hidden := p.class == takesValue && !parseVectorType(name).known() || p.class == takesImage && p.image == 0
	if hidden && k.context.devices[0].platform.isPoCL() {
		// PoCL knows images and samplers by their types' names, and takes a typedef of one for a pointer.
		if misread, err := k.acceptsNull(index); err != nil {
			return err
		} else if misread {
			p.class = takesNothing
		}
	}
	p.resolve(k)
	return nil
}

// probe finds a parameter's class without argument info, since a number given for anything else can
// crash a driver. Some drivers read through a null argument for an image, so it is the second try.
func (p *param) probe(k *Kernel, index int) error {
	_, err := core.Call("clSetKernelArg", k.handle(), index, sizeOf[uintptr](), new(uintptr))
	switch {
	case is(err, ErrInvalidArgSize):
		return nil
	case refusesArg(err):
		p.class = takesObject
		return nil
	case err != nil:
		return err
	}
	pointer, err := k.acceptsNull(index)
	if pointer {
		p.class = takesBuffer
	}
	return err
}

func (k *Kernel) acceptsNull(index int) (bool, error) {
	_, err := core.Call("clSetKernelArg", k.handle(), index, sizeOf[uintptr](), nil)
	if refusesArg(err) {
		return false, nil
	}
	return err == nil, err
}

func refusesArg(err error) bool {
	return is(err, ErrInvalidArgSize, ErrInvalidArgValue, ErrInvalidMemObject, ErrInvalidSampler, ErrInvalidDeviceQueue, ErrInvalidValue)
}

// mayBeLocal reports whether the parameter is a local pointer, or may be one for all that is known.
func (p *param) mayBeLocal() bool {
	return p.class == takesLocal || p.class == takesObject || p.class == takesBuffer && p.info.Name == ""
}

// opaque reports whether the parameter takes something other than a pointer, of an unknown type.
func (p *param) opaque() bool { return p.class == takesValue && !p.element.known() }

// refusal is the error for an argument of a type that the parameter does not accept.
func (p *param) refusal(kind error, a *argType) error {
	if a.class == isUnsupported && a.kind == reflect.Struct && p.opaque() && a.size > 0 {
		return refuse(kind, "got %v: %s", a, unportable(a.goType))
	}
	return refuse(kind, "got %v; %s", a, p.advice())
}

// advice says what to pass.
func (p *param) advice() string {
	switch {
	case p.class == takesBuffer && p.element.known():
		return fmt.Sprintf("pass a *cl.Buffer[%v], or any buffer's Mem()", p.element)
	case p.class == takesBuffer && p.size != 0:
		return fmt.Sprintf("pass a buffer with elements of %d bytes; cl.CheckLayout shows where a struct differs", p.size)
	case p.class == takesBuffer:
		return "pass a buffer"
	case p.class == takesLocal:
		return "pass cl.Local[T](n)"
	case p.class == takesImage && p.image != 0:
		return "pass a *cl.MemObject of type " + p.image.String()
	case p.class == takesImage:
		return "pass a *cl.MemObject that is an image"
	case p.class == takesPipe:
		return "pass a pipe"
	case p.class == takesSampler:
		return "pass a *cl.Sampler"
	case p.class == takesQueue:
		return "pass a device queue"
	case p.class == takesObject:
		return "its type is unknown, but is no number or buffer; pass local memory, an image or a sampler"
	case p.class == takesNothing:
		return "this driver needs an image or sampler declared without the typedef"
	case p.opaque() && p.size != 0:
		return fmt.Sprintf("pass a value of %d bytes; cl.CheckLayout shows where a struct differs", p.size)
	case p.opaque():
		return "its type is unknown, so pass exactly the matching one: a sized number, or a struct without pointers"
	case p.element.width == 1 && p.element.scalar >= reflect.Int8 && p.element.scalar <= reflect.Int64:
		return "pass an " + p.element.String()
	}
	return "pass a " + p.element.String()
}

// label names the parameter in an error.
func (p *param) label(index int) string {
	if p.info.Name == "" {
		return fmt.Sprintf("argument %d", index)
	}
	return fmt.Sprintf("argument %d (%v)", index, p.info)
}
