package cl

import "github.com/clgo-dev/clgo/cl/internal/opencl"

// ChannelOrder is which channels a pixel has, in the order of memory.
type ChannelOrder int

// The channel orders. An x is padding, and the sRGB ones are converted when read or written.
const (
	ChannelOrderR ChannelOrder = opencl.CL_R + iota
	ChannelOrderA
	ChannelOrderRG
	ChannelOrderRA
	ChannelOrderRGB
	ChannelOrderRGBA
	ChannelOrderBGRA
	ChannelOrderARGB
	ChannelOrderIntensity
	ChannelOrderLuminance
	ChannelOrderRx
	ChannelOrderRGx
	ChannelOrderRGBx
	ChannelOrderDepth
	ChannelOrderDepthStencil
	ChannelOrderSRGB
	ChannelOrderSRGBx
	ChannelOrderSRGBA
	ChannelOrderSBGRA
	ChannelOrderABGR
)

// Formats that only Apple's driver has.
const (
	ChannelOrder1RGBApple        ChannelOrder    = 0x10000006
	ChannelOrderBGR1Apple        ChannelOrder    = 0x10000007
	ChannelDataTypeSFixed14Apple ChannelDataType = 0x10000008
)

// String is the constant's name without its prefix.
func (o ChannelOrder) String() string {
	if o >= ChannelOrder1RGBApple {
		return enumName(o, ChannelOrder1RGBApple, "1RGBApple BGR1Apple")
	}
	return enumName(o, ChannelOrderR, `R A RG RA RGB RGBA BGRA ARGB Intensity Luminance Rx RGx RGBx Depth
		DepthStencil sRGB sRGBx sRGBA sBGRA ABGR`)
}

// ChannelDataType is how a channel is stored.
type ChannelDataType int

// The channel types. Kernels read the Norm ones as floats from 0, or -1, to 1.
const (
	ChannelDataTypeSNormInt8 ChannelDataType = opencl.CL_SNORM_INT8 + iota
	ChannelDataTypeSNormInt16
	ChannelDataTypeUNormInt8
	ChannelDataTypeUNormInt16
	ChannelDataTypeUNormShort565
	ChannelDataTypeUNormShort555
	ChannelDataTypeUNormInt101010
	ChannelDataTypeSignedInt8
	ChannelDataTypeSignedInt16
	ChannelDataTypeSignedInt32
	ChannelDataTypeUnsignedInt8
	ChannelDataTypeUnsignedInt16
	ChannelDataTypeUnsignedInt32
	ChannelDataTypeHalfFloat
	ChannelDataTypeFloat
	ChannelDataTypeUNormInt24
	ChannelDataTypeUNormInt1010102
)

// String is the constant's name without its prefix.
func (t ChannelDataType) String() string {
	if t == ChannelDataTypeSFixed14Apple {
		return "SFixed14Apple"
	}
	return enumName(t, ChannelDataTypeSNormInt8, `SNormInt8 SNormInt16 UNormInt8 UNormInt16 UNormShort565
		UNormShort555 UNormInt101010 SignedInt8 SignedInt16 SignedInt32 UnsignedInt8 UnsignedInt16
		UnsignedInt32 HalfFloat Float UNormInt24 UNormInt1010102`)
}

// An ImageFormat is the layout of a pixel.
type ImageFormat struct {
	ChannelOrder    ChannelOrder
	ChannelDataType ChannelDataType
}

// wireFormat is a cl_image_format.
type wireFormat [2]uint32

func (w wireFormat) format() ImageFormat {
	return ImageFormat{ChannelOrder(w[0]), ChannelDataType(w[1])}
}

// pixelSize is the bytes of one pixel, or zero for a format that clgo does not know.
func (f ImageFormat) pixelSize() int {
	channel := 0
	switch f.ChannelDataType {
	case ChannelDataTypeUNormShort565, ChannelDataTypeUNormShort555:
		return 2
	case ChannelDataTypeUNormInt101010, ChannelDataTypeUNormInt1010102, ChannelDataTypeUNormInt24:
		return 4
	case ChannelDataTypeSNormInt8, ChannelDataTypeUNormInt8, ChannelDataTypeSignedInt8, ChannelDataTypeUnsignedInt8:
		channel = 1
	case ChannelDataTypeSNormInt16, ChannelDataTypeUNormInt16, ChannelDataTypeSignedInt16,
		ChannelDataTypeUnsignedInt16, ChannelDataTypeHalfFloat, ChannelDataTypeSFixed14Apple:
		channel = 2
	case ChannelDataTypeSignedInt32, ChannelDataTypeUnsignedInt32, ChannelDataTypeFloat:
		channel = 4
	}
	switch f.ChannelOrder {
	case ChannelOrderR, ChannelOrderA, ChannelOrderIntensity, ChannelOrderLuminance, ChannelOrderDepth:
		return channel
	case ChannelOrderRG, ChannelOrderRA, ChannelOrderRx, ChannelOrderDepthStencil:
		return 2 * channel
	case ChannelOrderRGB, ChannelOrderRGx, ChannelOrderSRGB:
		return 3 * channel
	case ChannelOrderRGBA, ChannelOrderBGRA, ChannelOrderARGB, ChannelOrderABGR, ChannelOrderRGBx, ChannelOrderSRGBx,
		ChannelOrderSRGBA, ChannelOrderSBGRA, ChannelOrder1RGBApple, ChannelOrderBGR1Apple:
		return 4 * channel
	}
	return 0
}

// GetSupportedImageFormats lists the formats that an image of this type and these flags may have.
func (c *Context) GetSupportedImageFormats(flags MemFlag, imageType MemObjectType) ([]ImageFormat, error) {
	const op = "list image formats"
	if !imageType.isImage() {
		return nil, wrap(op, refuse(ErrInvalidValue, "imageType %v is not a type of image", imageType))
	}
	wire, err := enumerate[wireFormat]("clGetSupportedImageFormats", c.handle(), flags, imageType)
	var formats []ImageFormat
	for _, w := range wire {
		formats = append(formats, w.format())
	}
	return formats, bare(op, err)
}

func (t MemObjectType) isImage() bool { return t > MemObjectTypeBuffer && t < MemObjectTypePipe }
