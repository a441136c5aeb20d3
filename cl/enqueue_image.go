package cl

import (
	"cmp"
	"math"
)

// checkRegion checks that m is an image that holds the region at origin. name is the origin's.
func (m *MemObject) checkRegion(name string, origin, region [3]int) error {
	if err := m.checkImage(); err != nil {
		return err
	}
	for i, size := range m.image.extent {
		if origin[i] < 0 || region[i] < 1 || origin[i] > size-region[i] {
			return refuse(ErrInvalidValue, "region %v at %s %v is empty or out of range: the image is %v",
				region, name, origin, m.image.extent)
		}
	}
	return nil
}

// EnqueueReadImage copies a region of pixels to data. A zero pitch means packed.
//
// Prefer [CommandQueue.ReadImage] for a whole 2D image.
func (q *CommandQueue) EnqueueReadImage(image *MemObject, blocking bool, origin, region [3]int, rowPitch, slicePitch int, data []byte, eventWaitList []*Event) (*Event, error) {
	e, err := q.transferImage("clEnqueueReadImage", image, blocking, origin, region, rowPitch, slicePitch, data, eventWaitList)
	return e, bare("enqueue read image", err)
}

// EnqueueWriteImage copies data to a region of pixels. A zero pitch means packed.
//
// Prefer [Context.CreateImageFromImage] for a new image.
func (q *CommandQueue) EnqueueWriteImage(image *MemObject, blocking bool, origin, region [3]int, rowPitch, slicePitch int, data []byte, eventWaitList []*Event) (*Event, error) {
	e, err := q.transferImage("clEnqueueWriteImage", image, blocking, origin, region, rowPitch, slicePitch, data, eventWaitList)
	return e, bare("enqueue write image", err)
}

func (q *CommandQueue) transferImage(entry string, m *MemObject, blocking bool, origin, region [3]int, rowPitch, slicePitch int, data []byte, after []*Event) (*Event, error) {
	if err := m.checkRegion("origin", origin, region); err != nil {
		return nil, err
	}
	layout, err := hostLayout(m.kind, m.image.pixel, region, rowPitch, slicePitch, "data", len(data))
	if err != nil {
		return nil, err
	}
	return q.enqueue(command{after: after, blocking: blocking, host: address(data)}, entry,
		m.handle(), false, &origin, &region, layout.RowPitch, layout.slicePitchFor(m.kind), data)
}

// EnqueueFillImage sets a region to one colour: red, green, blue and alpha, as a kernel would write
// them to this format.
func (q *CommandQueue) EnqueueFillImage(image *MemObject, color [4]float64, origin, region [3]int, after []*Event) (*Event, error) {
	const op = "enqueue fill image"
	if err := image.checkRegion("origin", origin, region); err != nil {
		return nil, wrap(op, err)
	}
	var words [4]uint32
	for i, value := range color {
		switch t := image.image.format.ChannelDataType; {
		case t >= ChannelDataTypeSignedInt8 && t <= ChannelDataTypeSignedInt32:
			words[i] = uint32(int32(min(max(value, math.MinInt32), math.MaxInt32)))
		case t >= ChannelDataTypeUnsignedInt8 && t <= ChannelDataTypeUnsignedInt32:
			words[i] = uint32(min(max(value, 0), math.MaxUint32))
		default:
			words[i] = math.Float32bits(float32(value))
		}
	}
	e, err := q.enqueue(command{after: after}, "clEnqueueFillImage", image.handle(), &words, &origin, &region)
	return e, wrap(op, err)
}

// EnqueueCopyImage copies a region between images of one format.
func (q *CommandQueue) EnqueueCopyImage(src, dst *MemObject, srcOrigin, dstOrigin, region [3]int, after []*Event) (*Event, error) {
	const op = "enqueue copy image"
	if err := cmp.Or(src.checkRegion("srcOrigin", srcOrigin, region), dst.checkRegion("dstOrigin", dstOrigin, region)); err != nil {
		return nil, wrap(op, err)
	}
	if src.image.format != dst.image.format {
		return nil, wrap(op, refuse(ErrImageFormatMismatch, "src is %v, and dst is %v", src.image.format, dst.image.format))
	}
	e, err := q.enqueue(command{after: after}, "clEnqueueCopyImage", src.handle(), dst.handle(), &srcOrigin, &dstOrigin, &region)
	return e, wrap(op, err)
}

// checkPacked checks a copy between a region of an image and packed pixels in a buffer.
func checkPacked(image, buffer *MemObject, origin, region [3]int, offset int) error {
	if err := image.checkRegion("origin", origin, region); err != nil {
		return err
	}
	return buffer.checkRange("offset", offset, image.image.pixel*region[0]*region[1]*region[2])
}

// EnqueueCopyImageToBuffer copies a region to packed pixels at offset in a buffer.
func (q *CommandQueue) EnqueueCopyImageToBuffer(image, buffer *MemObject, origin, region [3]int, offset int, after []*Event) (*Event, error) {
	const op = "enqueue copy image"
	if err := checkPacked(image, buffer, origin, region, offset); err != nil {
		return nil, wrap(op, err)
	}
	e, err := q.enqueue(command{after: after}, "clEnqueueCopyImageToBuffer", image.handle(), buffer.handle(), &origin, &region, offset)
	return e, wrap(op, err)
}

// EnqueueCopyBufferToImage copies packed pixels at offset in a buffer to a region.
func (q *CommandQueue) EnqueueCopyBufferToImage(buffer, image *MemObject, offset int, origin, region [3]int, after []*Event) (*Event, error) {
	const op = "enqueue copy image"
	if err := checkPacked(image, buffer, origin, region, offset); err != nil {
		return nil, wrap(op, err)
	}
	e, err := q.enqueue(command{after: after}, "clEnqueueCopyBufferToImage", buffer.handle(), image.handle(), offset, &origin, &region)
	return e, wrap(op, err)
}

// EnqueueMapImage maps a region of an image, laid out with the mapping's pitches.
//
// Prefer [CommandQueue.ReadImage] to read a whole 2D image.
func (q *CommandQueue) EnqueueMapImage(buffer *MemObject, blocking bool, flags MapFlag, origin, region [3]int, eventWaitList []*Event) (*MappedMemObject, *Event, error) {
	const op = "enqueue map image"
	if err := buffer.checkRegion("origin", origin, region); err != nil {
		return nil, nil, wrap(op, err)
	}
	var row, slice int
	m, e, err := q.mapMemory(buffer, command{after: eventWaitList, blocking: blocking}, "clEnqueueMapImage",
		flags, &origin, &region, &row, &slice)
	if err != nil {
		return nil, nil, bare(op, err)
	}
	m.rowPitch, m.slicePitch = row, slice
	if buffer.kind == MemObjectTypeImage1DArray {
		row = cmp.Or(slice, row)
	}
	m.size = (region[2]-1)*slice + (region[1]-1)*row + region[0]*buffer.image.pixel
	return m, e, nil
}
