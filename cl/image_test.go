package cl_test

import (
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
	"github.com/clgo-dev/clgo/internal/check"
)

var rgba8 = cl.ImageFormat{ChannelOrder: cl.ChannelOrderRGBA, ChannelDataType: cl.ChannelDataTypeUnsignedInt8}

func readPixels(t *testing.T, q *cl.CommandQueue, m *cl.MemObject, region [3]int) []byte {
	t.Helper()
	pixels := make([]byte, 4*region[0]*region[1]*region[2])
	check.OK(t, check.Done(q.EnqueueReadImage(m, true, [3]int{}, region, 0, 0, pixels, nil)))
	return pixels
}

func TestEveryKindOfImage(t *testing.T) {
	for kind, region := range map[cl.MemObjectType][3]int{
		cl.MemObjectTypeImage1D: {4, 1, 1}, cl.MemObjectTypeImage1DArray: {4, 2, 1}, cl.MemObjectTypeImage2D: {4, 3, 1},
		cl.MemObjectTypeImage2DArray: {4, 3, 2}, cl.MemObjectTypeImage3D: {4, 3, 5},
	} {
		t.Run(kind.String(), func(t *testing.T) {
			q := cltest.Open(t)
			c, origin := q.Context(), [3]int{}
			desc := cl.ImageDescription{Type: kind, Width: 4, Height: 3, Depth: 5, ArraySize: 2}
			want := check.Count[byte](4 * region[0] * region[1] * region[2])
			check.Fails(t, check.Err(c.CreateImage(cl.MemCopyHostPtr, rgba8, desc, want[1:])), cl.ErrInvalidValue, "data has")
			a, b := check.Own(c.CreateImage(cl.MemCopyHostPtr, rgba8, desc, want))(t), check.Own(c.CreateImage(0, rgba8, desc, nil))(t)
			format, info, pixel, err := a.ImageInfo()
			check.OK(t, err)
			check.Equal(t, []any{format, info.Type, info.Width, pixel}, []any{rgba8, kind, 4, 4})

			last := [3]int{region[0] - 1, region[1] - 1, region[2] - 1}
			check.OK(t, check.Done(q.EnqueueFillImage(a, [4]float64{9, 8, 7, 6}, last, [3]int{1, 1, 1}, nil)))
			check.OK(t, check.Done(q.EnqueueWriteImage(a, false, origin, [3]int{1, 1, 1}, 0, 0, []byte{5, 5, 5, 5}, nil)))
			copy(want[len(want)-4:], []byte{9, 8, 7, 6})
			copy(want, []byte{5, 5, 5, 5})
			check.OK(t, check.Done(q.EnqueueCopyImage(a, b, origin, origin, region, nil)))
			check.Equal(t, readPixels(t, q, b, region), want)

			mapped, e, err := q.EnqueueMapImage(a, true, cl.MapFlagRead, origin, region, nil)
			check.OK(t, check.Done(e, err))
			check.Equal(t, mapped.ByteSlice()[mapped.Size()-4:], want[len(want)-4:])
			check.OK(t, check.Done(q.EnqueueUnmapMemObject(a, mapped, nil)))

			check.Fails(t, check.Done(q.EnqueueReadImage(a, true, origin, region, 0, 0, want[1:], nil)), cl.ErrInvalidValue, "data has")
			check.Fails(t, check.Done(q.EnqueueReadImage(a, true, [3]int{1}, region, 0, 0, want, nil)), cl.ErrInvalidValue, "origin [1 0 0]")
			check.Fails(t, check.Done(q.EnqueueCopyBuffer(a, b, 0, 0, 4, nil)), cl.ErrInvalidMemObject, "a buffer is needed")

			if kind == cl.MemObjectTypeImage1DArray && strings.HasPrefix(q.Device().Vendor(), "NVIDIA") {
				t.Skip("NVIDIA's driver does not copy between a 1D image array and a buffer")
			}
			packed := check.Buffer(t, q, make([]byte, len(want))...)
			check.OK(t, check.Done(q.EnqueueCopyImageToBuffer(b, packed.Mem(), origin, region, 0, nil)))
			check.Holds(t, q, packed, want...)
			slices.Reverse(want)
			check.OK(t, packed.Write(t.Context(), q, 0, want))
			check.OK(t, check.Done(q.EnqueueCopyBufferToImage(packed.Mem(), a, 0, origin, region, nil)))
			check.Equal(t, readPixels(t, q, a, region), want)
			check.Fails(t, check.Done(q.EnqueueCopyImageToBuffer(a, packed.Mem(), origin, region, 4, nil)), cl.ErrInvalidValue, "offset 4")
		})
	}
}

func TestAnImageOverABuffer(t *testing.T) {
	q := cltest.Open(t)
	under := check.Buffer(t, q, check.Count[byte](8)...)
	desc := cl.ImageDescription{Type: cl.MemObjectTypeImage1DBuffer, Width: 3, Buffer: under.Mem()}
	check.Fails(t, check.Err(q.Context().CreateImage(cl.MemReadWrite, rgba8, desc, nil)), cl.ErrInvalidValue, "Buffer has 8 bytes")
	desc.Width = 2
	m := check.Own(q.Context().CreateImage(cl.MemReadWrite, rgba8, desc, nil))(t)
	under.Release()
	check.Equal(t, readPixels(t, q, m, [3]int{2, 1, 1}), check.Count[byte](8))
}

func TestGoImagesRoundTrip(t *testing.T) {
	q := cltest.Open(t)
	bounds := image.Rect(-2, 3, 7, 9)
	for _, img := range []draw.Image{
		image.NewRGBA(bounds), image.NewNRGBA(bounds), image.NewGray(bounds), image.NewGray16(bounds),
		image.NewRGBA64(bounds), image.NewPaletted(bounds, palette.WebSafe),
	} {
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			for x := bounds.Min.X; x < bounds.Max.X; x++ {
				img.Set(x, y, color.RGBA64{R: uint16(5003 * (x + 2)), G: uint16(7001 * y), B: 258, A: 0xFFFF})
			}
		}
		part := img.(interface {
			SubImage(image.Rectangle) image.Image
		}).SubImage(image.Rect(0, 4, 5, 9))
		for _, want := range []image.Image{img, part} {
			got := check.Must(q.ReadImage(t.Context(), check.Own(q.Context().CreateImageFromImage(cl.MemReadOnly, want))(t)))
			check.Equal(t, got.Bounds().Size(), want.Bounds().Size())
			for i := range got.Bounds().Dx() * got.Bounds().Dy() {
				at := image.Pt(i%got.Bounds().Dx(), i/got.Bounds().Dx())
				from := at.Add(want.Bounds().Min)
				check.Equal(t, color.RGBA64Model.Convert(got.At(at.X, at.Y)), color.RGBA64Model.Convert(want.At(from.X, from.Y)))
			}
		}
	}
}

func TestAKernelSamplesAGreyImage(t *testing.T) {
	q := cltest.Open(t)
	c, grey := q.Context(), image.NewGray16(image.Rect(0, 0, 2, 1))
	grey.SetGray16(1, 0, color.Gray16{Y: 0x8000})
	m := check.Own(c.CreateImageFromImage(cl.MemReadOnly, grey))(t)
	s := check.Own(c.CreateSampler(false, cl.AddressingClampToEdge, cl.FilterLinear))(t)
	check.Equal(t, []any{check.Must(s.NormalizedCoords()), check.Must(s.AddressingMode()), check.Must(s.FilterMode())},
		[]any{false, cl.AddressingClampToEdge, cl.FilterLinear})
	// The list is empty if the loader has only OpenCL 1.2's way to make a sampler, as Wine's has.
	if list := check.Must(s.PropertyList()); len(list) != 0 || runtime.GOOS == "linux" {
		check.Equal(t, list[2], cl.Property{Name: opencl.CL_SAMPLER_FILTER_MODE, Value: uint64(cl.FilterLinear)})
	}
	k := check.Kernel(t, q, `kernel void k(read_only image2d_t m, sampler_t s, global int *out) {
		*out = round(100 * read_imagef(m, s, (float2)(1, 0.5f)).x);
	}`)
	out := check.Buffer[int32](t, q, 0)
	check.OK(t, q.Launch(k, cl.Grid(1), m, s, out))
	check.Holds(t, q, out, 25)
	check.Fails(t, q.Launch(k, cl.Grid(1), out.Mem(), s, out), cl.ErrInvalidMemObject, "pass a *cl.MemObject of type Image2D")
	check.Fails(t, check.Err(q.Context().CreateSampler(false, cl.AddressingRepeat, cl.FilterNearest)), cl.ErrInvalidValue, "Repeat needs normalized")
	check.Fails(t, q.Launch(k, cl.Grid(1), m, int64(1), out), cl.ErrInvalidArgValue, "pass a *cl.Sampler")
	check.Fails(t, q.Launch(k, cl.Grid(1), m, s, m), cl.ErrInvalidMemObject, "of type Image2D")
	check.Equal(t, slices.Contains(check.Must(c.GetSupportedImageFormats(cl.MemReadOnly, cl.MemObjectTypeImage2D)), rgba8), true)
}

func TestARefusedImageNamesTheCause(t *testing.T) {
	c := cltest.Open(t).Context()
	_, err := c.CreateImageSimple(0, 2, 2, cl.ChannelOrderRGB, cl.ChannelDataTypeUNormInt8, nil)
	if err != cl.ErrImageFormatNotSupported && err != cl.ErrInvalidImageFormatDescriptor { // which do
		check.Fails(t, err, cl.ErrImageFormatNotSupported, "RGB UNormInt8", "use RGBA")
	}
	wide, err := c.CreateImageSimple(0, 2*c.Devices()[0].Image2DMaxWidth(), 1, rgba8.ChannelOrder, rgba8.ChannelDataType, nil)
	if wide.Release(); err != nil { // NVIDIA's driver goes past the limit that it reports
		check.Fails(t, err, cl.ErrInvalidImageSize, "size")
	}
}

// What only a launch has set is gone by then, and null is no image or sampler.
func TestAKernelIsClonedAndLentAfterALaunchWithAnImage(t *testing.T) {
	q := cltest.Open(t)
	c, out := q.Context(), check.Buffer[int32](t, q, 0)
	k := check.Kernel(t, q, `kernel void k(read_only image2d_t m, sampler_t s, global int *out) { *out += read_imageui(m, s, (int2)0).x; }`)
	launch := func(k *cl.Kernel) {
		m := check.Must(c.CreateImageSimple(cl.MemCopyHostPtr, 1, 1, rgba8.ChannelOrder, rgba8.ChannelDataType, []byte{5, 0, 0, 0}))
		defer m.Release()
		s := check.Must(c.CreateSampler(false, cl.AddressingClamp, cl.FilterNearest))
		defer s.Release()
		check.OK(t, errors.Join(q.Launch(k, cl.Grid(1), m, s, out), q.Wait(t.Context())))
	}
	launch(k)
	launch(check.Own(k.Clone())(t))
	_, giveBack, err := cl.Lend(k)
	check.OK(t, err)
	giveBack()
	launch(k)

	// Some drivers have no argument info for this one, so clgo tries its parameters.
	loaded := check.Own(c.CreateProgramWithBinary(c.Devices(), check.Must(k.Program().Binaries())))(t)
	check.OK(t, loaded.BuildProgram(nil, ""))
	k = check.Own(loaded.CreateKernel("k"))(t)
	launch(k)
	check.Holds(t, q, out, 20)
	check.Fails(t, k.SetArg(0, int64(8)), cl.ErrInvalidArgValue, "argument 0")
	check.Fails(t, k.SetArg(0, nil), cl.ErrInvalidArgValue, "argument 0")
}
