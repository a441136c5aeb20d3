package cl

import (
	"cmp"
	"context"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"reflect"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// Any of these holds a grey image, whose value a kernel finds in the first channel.
var greyOrders = []ChannelOrder{ChannelOrderIntensity, ChannelOrderLuminance, ChannelOrderR}

// blankImage makes the Go image for a format, with packed pixels. It returns nil if there is none.
func blankImage(f ImageFormat, width, height int) (draw.Image, []byte) {
	bounds, grey := image.Rect(0, 0, width, height), slices.Contains(greyOrders, f.ChannelOrder)
	switch {
	case !grey && f.ChannelOrder != ChannelOrderRGBA:
	case f.ChannelDataType == ChannelDataTypeUNormInt8 || f.ChannelDataType == ChannelDataTypeUnsignedInt8:
		if grey {
			img := image.NewGray(bounds)
			return img, img.Pix
		}
		img := image.NewRGBA(bounds)
		return img, img.Pix
	case f.ChannelDataType == ChannelDataTypeUNormInt16 || f.ChannelDataType == ChannelDataTypeUnsignedInt16:
		if grey {
			img := image.NewGray16(bounds)
			return img, img.Pix
		}
		img := image.NewRGBA64(bounds)
		return img, img.Pix
	}
	return nil, nil
}

// swapToHost converts 16-bit channels between Go's big-endian order and the host's, either way.
func swapToHost(f ImageFormat, pixels []byte) {
	if f.ChannelDataType != ChannelDataTypeUNormInt16 && f.ChannelDataType != ChannelDataTypeUnsignedInt16 {
		return
	}
	for i := 0; i < len(pixels); i += 2 {
		binary.NativeEndian.PutUint16(pixels[i:], binary.BigEndian.Uint16(pixels[i:]))
	}
}

// CreateImageFromImage makes a 2D image of img's pixels: one channel for a grey image and otherwise
// premultiplied RGBA, as UNormInt16 for a 16-bit image and otherwise UNormInt8. MemUseHostPtr shares
// the memory of a whole *image.RGBA or *image.Gray, and of a copy of any other.
func (c *Context) CreateImageFromImage(flags MemFlag, img image.Image) (*MemObject, error) {
	const op = "create image"
	if v := reflect.ValueOf(img); img == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, wrap(op, refuse(ErrInvalidValue, "img is nil"))
	}
	format := ImageFormat{ChannelOrderRGBA, ChannelDataTypeUNormInt8}
	model := img.ColorModel()
	if _, palette := model.(color.Palette); palette {
		model = nil // a slice cannot be compared
	}
	if model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model {
		format.ChannelDataType = ChannelDataTypeUNormInt16
	}
	if model == color.GrayModel || model == color.Gray16Model {
		supported, err := c.GetSupportedImageFormats(flags&(MemReadWrite|MemReadOnly|MemWriteOnly), MemObjectTypeImage2D)
		if err != nil {
			return nil, err
		}
		for _, format.ChannelOrder = range greyOrders {
			if slices.Contains(supported, format) {
				break
			}
		}
	}
	bounds := img.Bounds()
	desc := ImageDescription{Type: MemObjectTypeImage2D, Width: bounds.Dx(), Height: bounds.Dy()}
	size, err := c.checkImage(format, &desc)
	if err != nil {
		return nil, bare(op, err)
	}
	pixels := packedPixels(img, size)
	if pixels == nil {
		var packed draw.Image
		packed, pixels = blankImage(format, desc.Width, desc.Height)
		draw.Draw(packed, packed.Bounds(), img, bounds.Min, draw.Src)
		swapToHost(format, pixels)
	}
	if flags&MemUseHostPtr == 0 {
		flags |= MemCopyHostPtr
	}
	return c.CreateImage(flags, format, desc, pixels)
}

// packedPixels returns img's own memory if the device can take it as it is.
func packedPixels(img image.Image, size int) []byte {
	var pixels []byte
	var stride int
	switch img := img.(type) {
	case *image.RGBA:
		pixels, stride = img.Pix, img.Stride
	case *image.Gray:
		pixels, stride = img.Pix, img.Stride
	}
	if stride*img.Bounds().Dy() != size || len(pixels) < size {
		return nil
	}
	return pixels[:size]
}

// ReadImage reads a 2D image of one channel or RGBA, with 8 or 16 unsigned bits each, after the
// queue's earlier commands. It returns an *image.Gray, Gray16, RGBA or RGBA64.
func (q *CommandQueue) ReadImage(ctx context.Context, m *MemObject) (image.Image, error) {
	const op = "read image"
	if err := cmp.Or(q.inOrder(), m.checkImage()); err != nil {
		return nil, wrap(op, err)
	}
	format, extent := m.image.format, m.image.extent
	img, pixels := blankImage(format, extent[0], extent[1])
	if img == nil || m.kind != MemObjectTypeImage2D {
		return nil, wrap(op, refuse(ErrImageFormatNotSupported, "Go has no image for an %v of %v; use EnqueueReadImage", m.kind, format))
	}
	e, err := q.transferImage("clEnqueueReadImage", m, false, [3]int{}, extent, 0, 0, pixels, nil)
	if err != nil {
		return nil, wrap(op, err)
	}
	defer e.Release()
	if err := cmp.Or(core.Await(orBackground(ctx), e.handle()), core.Check(q.handle())); err != nil {
		return nil, wrap(op, err)
	}
	swapToHost(format, pixels)
	return img, nil
}
