package cl

// Scalar is the Go types of OpenCL's scalars. A half is a uint16 that holds its bits.
type Scalar interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// Vec2 is a vector such as float2. Go aligns a vector like its element and OpenCL like its size,
// so a struct may need padding before one: see [CheckLayout].
type Vec2[T Scalar] struct{ X, Y T }

// Vec3 is a vector such as float3, which takes the room of four elements.
type Vec3[T Scalar] struct {
	X, Y, Z T
	_       T
}

// Vec4 is a vector such as float4.
type Vec4[T Scalar] struct{ X, Y, Z, W T }

// Vec8 is a vector such as float8.
type Vec8[T Scalar] [8]T

// Vec16 is a vector such as int16, which in OpenCL C is sixteen ints.
type Vec16[T Scalar] [16]T
