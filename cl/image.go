package cl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// An ImageDescription is the shape of an image. Sizes that its Type does not have are ignored.
type ImageDescription struct {
	Type                            MemObjectType
	Width, Height, Depth            int // in pixels
	ArraySize, RowPitch, SlicePitch int // the pitches are those of the host's data, in bytes; zero means packed
	NumMipLevels, NumSamples        int // must be zero
	Buffer                          *MemObject
}

// wireDescription is a cl_image_desc.
type wireDescription struct {
	kind                                               uint32
	width, height, depth, layers, rowPitch, slicePitch int
	_, _                                               uint32 // mip levels and samples
	buffer                                             uintptr
}

// imageShape is what checks on an image need.
type imageShape struct {
	format ImageFormat
	pixel  int    // bytes
	extent [3]int // the largest region
}

// extent is the description's sizes, in the coordinates of an origin or a region.
func (d *ImageDescription) extent() [3]int {
	switch d.Type {
	case MemObjectTypeImage1DArray:
		return [3]int{d.Width, d.ArraySize, 1}
	case MemObjectTypeImage2D:
		return [3]int{d.Width, d.Height, 1}
	case MemObjectTypeImage2DArray:
		return [3]int{d.Width, d.Height, d.ArraySize}
	case MemObjectTypeImage3D:
		return [3]int{d.Width, d.Height, d.Depth}
	}
	return [3]int{d.Width, 1, 1}
}

// hostLayout resolves the pitches of pixels in host memory, and checks that size bytes hold them.
// The layers of a 1D array are its rows: drivers differ on which pitch they read, so both are equal.
func hostLayout(kind MemObjectType, pixel int, region [3]int, rowPitch, slicePitch int, name string, size int) (Rect, error) {
	if kind == MemObjectTypeImage1DArray {
		rowPitch, slicePitch = cmp.Or(slicePitch, rowPitch), 0
	}
	row, fits := mulAdd(region[0], pixel, 0)
	if !fits || rowPitch%pixel != 0 {
		return Rect{}, refuse(ErrInvalidValue, "width %d is out of range, or rowPitch %d is not whole pixels", region[0], rowPitch)
	}
	return Rect{RowPitch: rowPitch, SlicePitch: slicePitch}.resolve(name, [3]int{row, region[1], region[2]}, size)
}

// slicePitchFor is the slice pitch as the driver wants it for a type of image.
func (r Rect) slicePitchFor(kind MemObjectType) int {
	switch kind {
	case MemObjectTypeImage1DArray:
		return r.RowPitch
	case MemObjectTypeImage2DArray, MemObjectTypeImage3D:
		return r.SlicePitch
	}
	return 0
}

// CreateImage makes an image of any type. data is nil, or its pixels with MemCopyHostPtr or
// MemUseHostPtr.
func (c *Context) CreateImage(flags MemFlag, imageFormat ImageFormat, imageDesc ImageDescription, data []byte) (*MemObject, error) {
	m, err := c.createImage(nil, flags, imageFormat, imageDesc, data)
	return m, bare("create image", err)
}

// CreateImageWithProperties is [Context.CreateImage] with an extension's properties. It needs
// OpenCL 3.0.
func (c *Context) CreateImageWithProperties(properties []Property, flags MemFlag, format ImageFormat, desc ImageDescription, data []byte) (*MemObject, error) {
	m, err := c.createImage(terminated(properties), flags, format, desc, data)
	return m, wrap("create image", err)
}

// CreateImageSimple makes a 2D image with packed rows.
//
// Prefer [Context.CreateImageFromImage] for an image.Image.
func (c *Context) CreateImageSimple(flags MemFlag, width, height int, channelOrder ChannelOrder, channelDataType ChannelDataType, data []byte) (*MemObject, error) {
	desc := ImageDescription{Type: MemObjectTypeImage2D, Width: width, Height: height}
	return c.CreateImage(flags, ImageFormat{channelOrder, channelDataType}, desc, data)
}

// checkImage checks all but the pitches, and returns the packed size.
func (c *Context) checkImage(format ImageFormat, d *ImageDescription) (int, error) {
	if err := c.needs("images", (*Device).ImageSupport); err != nil {
		return 0, err
	}
	extent := d.extent()
	switch {
	case !d.Type.isImage():
		return 0, refuse(ErrInvalidImageDescriptor, "Type %v is not a type of image", d.Type)
	case format.pixelSize() == 0:
		return 0, refuse(ErrInvalidImageFormatDescriptor, "the format %v is not one of OpenCL's", format)
	case min(extent[0], extent[1], extent[2]) < 1:
		return 0, refuse(ErrInvalidImageSize, "the size %v of an %v is not positive", extent, d.Type)
	case d.NumMipLevels != 0 || d.NumSamples != 0:
		return 0, refuse(ErrInvalidImageDescriptor, "NumMipLevels and NumSamples must be zero")
	case d.Buffer == nil && d.Type == MemObjectTypeImage1DBuffer:
		return 0, refuse(ErrInvalidImageDescriptor, "an Image1DBuffer needs a Buffer")
	case d.Buffer != nil && d.Type == MemObjectTypeImage2D:
		if err := c.needs("2D images over buffers", func(d *Device) bool { return d.ImagePitchAlignment() != 0 }); err != nil {
			return 0, err
		}
	case d.Buffer != nil && d.Type != MemObjectTypeImage1DBuffer:
		return 0, refuse(ErrInvalidImageDescriptor, "an %v cannot have a Buffer", d.Type)
	}
	size := format.pixelSize()
	for _, n := range extent {
		var fits bool
		if size, fits = mulAdd(size, n, 0); !fits {
			return 0, refuse(ErrInvalidImageSize, "the size %v overflows", extent)
		}
	}
	return size, c.checkSize(size)
}

func (c *Context) createImage(properties []Property, flags MemFlag, format ImageFormat, d ImageDescription, data []byte) (*MemObject, error) {
	size, err := c.checkImage(format, &d)
	if err != nil {
		return nil, err
	}
	extent := d.extent()
	wire := &wireDescription{kind: uint32(d.Type), width: d.Width}
	switch d.Type {
	case MemObjectTypeImage1DArray:
		wire.layers = d.ArraySize
	case MemObjectTypeImage2D:
		wire.height = d.Height
	case MemObjectTypeImage2DArray:
		wire.height, wire.layers = d.Height, d.ArraySize
	case MemObjectTypeImage3D:
		wire.height, wire.depth = d.Height, d.Depth
	}
	name, room, alignment := "data", len(data), c.hostAlignment(flags, uintptr(address(data)))
	if d.Buffer != nil {
		if err := cmp.Or(d.Buffer.checkBuffer(), c.owns(d.Buffer.context, core.Memory)); err != nil {
			return nil, err
		}
		// The driver reads the buffer's handle from the description, unseen by the core.
		raw, giveBack, err := hold(d.Buffer.handle(), false)
		if err != nil {
			return nil, err
		}
		defer giveBack()
		name, room, size, wire.buffer = "Buffer", d.Buffer.size, 0, raw
		alignment = d.Buffer.hostAlignment
	}
	if err := checkAlignment(alignment, format.pixelSize(), "a pixel"); err != nil {
		return nil, err
	}
	if len(data) > 0 || d.Buffer != nil {
		layout, err := hostLayout(d.Type, format.pixelSize(), extent, d.RowPitch, d.SlicePitch, name, room)
		if err != nil {
			return nil, err
		}
		// Here a driver may touch the padding after the last row too.
		if whole, fits := mulAdd(layout.SlicePitch, extent[2], 0); !fits || whole > room {
			return nil, refuse(ErrInvalidValue, "%s has %d bytes, and the pitches need %d", name, room, whole)
		}
		if d.RowPitch != 0 || d.SlicePitch != 0 {
			wire.rowPitch, wire.slicePitch = layout.RowPitch, layout.slicePitchFor(d.Type)
		}
	}
	pixel := &wireFormat{uint32(format.ChannelOrder), uint32(format.ChannelDataType)}
	id, err := c.allocate(size, func() (core.ID, error) {
		if properties != nil {
			return core.Create("clCreateImageWithProperties", c.handle(), properties, flags, pixel, wire, data)
		}
		return core.Create("clCreateImage", c.handle(), flags, pixel, wire, data)
	})
	if is(err, ErrInvalidOperation, ErrInvalidValue) {
		err = c.explainImage(err, flags, format, d)
	}
	// NVIDIA's driver makes an RGB image that it does not support, and fails every command on it.
	if err == nil && format.ChannelOrder == ChannelOrderRGB && c.lacksFormat(flags, format, d.Type) {
		id.Release()
		err = refuse(ErrImageFormatNotSupported, "%s", noSuchFormat(format, d.Type))
	}
	if err == nil && d.Buffer != nil {
		if err = core.Keep(id, d.Buffer.handle()); err != nil {
			id.Release()
		}
	}
	if err != nil {
		return nil, err
	}
	m := &MemObject{parent: d.Buffer, image: &imageShape{format, format.pixelSize(), extent}}
	m.init(c, id, d.Type, format.pixelSize()*extent[0]*extent[1]*extent[2]).holdHost(flags, address(data))
	return m, nil
}

func (c *Context) lacksFormat(flags MemFlag, format ImageFormat, kind MemObjectType) bool {
	supported, err := c.GetSupportedImageFormats(cmp.Or(flags&(MemReadWrite|MemReadOnly|MemWriteOnly), MemReadWrite), kind)
	return err == nil && !slices.Contains(supported, format)
}

func noSuchFormat(format ImageFormat, kind MemObjectType) string {
	advice := "GetSupportedImageFormats lists those that it has"
	if format.ChannelOrder == ChannelOrderRGB {
		advice = "OpenCL has RGB only for the packed types, so add a fourth channel and use RGBA"
	}
	return fmt.Sprintf("the device has no %v with the format %v; %s", kind, format, advice)
}

// explainImage finds the cause behind a status that names none. It keeps that status.
func (c *Context) explainImage(err error, flags MemFlag, format ImageFormat, d ImageDescription) error {
	because := func(kind error, text string, args ...any) error {
		return &cause{fmt.Sprintf(text, args...), []error{kind, statusError(statusOf(err))}}
	}
	if c.lacksFormat(flags, format, d.Type) {
		return because(ErrImageFormatNotSupported, "%s", noSuchFormat(format, d.Type))
	}
	extent, limit := d.extent(), c.devices[0].largestImage(d.Type)
	for i := range extent {
		if extent[i] > limit[i] {
			return because(ErrInvalidImageSize, "the size %v exceeds the device's largest %v, %v", extent, d.Type, limit)
		}
	}
	return err
}

// largestImage is the greatest extent of a type of image.
func (d *Device) largestImage(kind MemObjectType) [3]int {
	largest := ImageDescription{Type: kind, Width: d.Image2DMaxWidth(), Height: d.Image2DMaxHeight(), ArraySize: d.ImageMaxArraySize()}
	switch kind {
	case MemObjectTypeImage1DBuffer:
		largest.Width = d.ImageMaxBufferSize()
	case MemObjectTypeImage3D:
		largest.Width, largest.Height, largest.Depth = d.Image3DMaxWidth(), d.Image3DMaxHeight(), d.Image3DMaxDepth()
	}
	return largest.extent()
}

// owns checks that an object's context is c.
func (c *Context) owns(other *Context, kind core.Kind) error {
	if other != c {
		return explain(&core.Error{Status: core.Foreign, Detail: int32(kind)})
	}
	return nil
}

func (m *MemObject) checkImage() error {
	if !m.handle().Live() {
		return released(core.Memory)
	}
	if m.image == nil {
		return refuse(ErrInvalidMemObject, "the memory object is of type %v, and an image is needed", m.kind)
	}
	return nil
}

// ImageInfo returns an image's format, its description with the device's pitches, and the bytes
// of one pixel.
func (m *MemObject) ImageInfo() (format ImageFormat, desc ImageDescription, pixelSize int, err error) {
	if err := m.checkImage(); err != nil {
		return format, desc, 0, wrap("query", err)
	}
	format, desc, pixelSize, err = m.imageInfo()
	return format, desc, pixelSize, wrap("query", err)
}

func (m *MemObject) imageInfo() (format ImageFormat, d ImageDescription, pixel int, err error) {
	info := func(param int) query { return ask("clGetImageInfo", m.handle(), param) }
	wire := one[wireFormat](info(opencl.CL_IMAGE_FORMAT))
	levels := info(opencl.CL_IMAGE_NUM_MIP_LEVELS).uint()
	samples := info(opencl.CL_IMAGE_NUM_SAMPLES).uint()
	d = ImageDescription{Type: m.kind, NumMipLevels: levels.value, NumSamples: samples.value, Buffer: m.parent}
	err = cmp.Or(wire.err, levels.err, samples.err)
	for param, field := range map[int]*int{
		opencl.CL_IMAGE_ELEMENT_SIZE: &pixel,
		opencl.CL_IMAGE_ROW_PITCH:    &d.RowPitch,
		opencl.CL_IMAGE_SLICE_PITCH:  &d.SlicePitch,
		opencl.CL_IMAGE_WIDTH:        &d.Width,
		opencl.CL_IMAGE_HEIGHT:       &d.Height,
		opencl.CL_IMAGE_DEPTH:        &d.Depth,
		opencl.CL_IMAGE_ARRAY_SIZE:   &d.ArraySize,
	} {
		size := info(param).size()
		*field, err = size.value, cmp.Or(err, size.err)
	}
	return wire.value.format(), d, pixel, err
}
