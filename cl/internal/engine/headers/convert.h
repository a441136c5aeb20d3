// How each element type lies in memory, and the conversions between the types.
#pragma once
#include "common.h"

// For each type: its kind, how it is read, what memory holds, what a variable holds, and a vector
// of four of those. A half is only a storage format, and a bool is a byte.
#define FORM_bool(X) X(BOOL, PLAIN, uchar, uchar, uchar4)
#define FORM_char(X) X(INTEGER, PLAIN, char, char, char4)
#define FORM_uchar(X) X(INTEGER, PLAIN, uchar, uchar, uchar4)
#define FORM_short(X) X(INTEGER, PLAIN, short, short, short4)
#define FORM_ushort(X) X(INTEGER, PLAIN, ushort, ushort, ushort4)
#define FORM_int(X) X(INTEGER, PLAIN, int, int, int4)
#define FORM_uint(X) X(INTEGER, PLAIN, uint, uint, uint4)
#define FORM_long(X) X(INTEGER, PLAIN, long, long, long4)
#define FORM_ulong(X) X(INTEGER, PLAIN, ulong, ulong, ulong4)
#define FORM_ulong2(X) X(INTEGER, PLAIN, ulong2, ulong2, ulong8)
#define FORM_half(X) X(FLOAT, HALF, half, float, float4)
#define FORM_float(X) X(FLOAT, PLAIN, float, float, float4)
#define FORM_double(X) X(FLOAT, PLAIN, double, double, double4)
#define FORM_float2(X) X(COMPLEX, PLAIN, float2, float2, float8)
#define FORM_double2(X) X(COMPLEX, PLAIN, double2, double2, double8)
#define PICK_KIND(kind, access, stored, held, quad) kind
#define PICK_ACCESS(kind, access, stored, held, quad) access
#define PICK_STORED(kind, access, stored, held, quad) stored
#define PICK_HELD(kind, access, stored, held, quad) held
#define PICK_QUAD(kind, access, stored, held, quad) quad

#define KIND(type) PASTE(FORM_, type)(PICK_KIND)
#define ACCESS(type) PASTE(FORM_, type)(PICK_ACCESS)
#define STORED(type) PASTE(FORM_, type)(PICK_STORED)
#define HELD(type) PASTE(FORM_, type)(PICK_HELD)
#define QUAD(type) PASTE(FORM_, type)(PICK_QUAD)

// For #if.
#define IS_HALF(type) PASTE(IS_HALF_, ACCESS(type))
#define IS_HALF_HALF 1
#define IS_HALF_PLAIN 0
#define IS_COMPLEX(type) PASTE(IS_COMPLEX_, KIND(type))
#define IS_COMPLEX_COMPLEX 1
#define IS_COMPLEX_FLOAT 0
#define IS_COMPLEX_INTEGER 0
#define IS_COMPLEX_BOOL 0

// The type of each half of a complex type.
#define PART(type) PASTE(PART_, type)
#define PART_float2 float
#define PART_double2 double

// Four elements, as one vector and one by one.
#define QUAD_UNION(type) \
  union {                \
    QUAD(type) whole;    \
    HELD(type) each[4];  \
  }

// Element i of an array, and the four from there on if i is a multiple of four.
#define READ(type, p, i) PASTE(READ_, ACCESS(type))(p, i)
#define READ_PLAIN(p, i) (p)[i]
#define READ_HALF(p, i) vload_half(0, (p) + (i))
#define READ4(type, p, i) PASTE(READ4_, ACCESS(type))(QUAD(type), p, i)
#define READ4_PLAIN(quad, p, i) (*(global const quad*)((p) + (i)))
#define READ4_HALF(quad, p, i) vloada_half4(0, (p) + (i))

// x, which may be evaluated twice, as another type. Integers wrap around. Floats saturate as
// integers, and NaN becomes 0: OpenCL says so too, but NVIDIA's driver can give the least integer.
#define CONVERT(from, to, x) PASTE(PASTE(KIND(from), _AS_), KIND(to))(HELD(to), (x))
#define BOOL_AS_BOOL(to, x) (to)(x != 0)
#define BOOL_AS_INTEGER(to, x) (to)(x != 0)
#define BOOL_AS_FLOAT(to, x) (to)(x != 0)
#define BOOL_AS_COMPLEX(to, x) (to)((PART(to))(x != 0), (PART(to))0)
#define INTEGER_AS_BOOL(to, x) (to)(x != 0)
#define INTEGER_AS_INTEGER(to, x) (to) x
#define INTEGER_AS_FLOAT(to, x) (to) x
#define INTEGER_AS_COMPLEX(to, x) (to)((PART(to))x, (PART(to))0)
#define FLOAT_AS_BOOL(to, x) (to)(x != 0)
#define FLOAT_AS_INTEGER(to, x) PASTE(SATURATED_, to)(to, x)
#define FLOAT_AS_FLOAT(to, x) (to) x
#define FLOAT_AS_COMPLEX(to, x) (to)((PART(to))x, (PART(to))0)
#define COMPLEX_AS_BOOL(to, z) (to)(z.x != 0 || z.y != 0)
#define COMPLEX_AS_COMPLEX(to, z) PASTE(convert_, to)(z)

// A CPU's vector code is faster if it limits a float first, where the limits are floats too.
#define SATURATED(to, x) PASTE(PASTE(convert_, to), _sat)(isnan(x) ? 0 : x)
#if SERIAL
#define LIMITED(to, x, low, high) (to)(int)(x > low ? x < high ? x : high : x == x ? low : 0)
#else
#define LIMITED(to, x, low, high) SATURATED(to, x)
#endif
#define SATURATED_char(to, x) LIMITED(to, x, CHAR_MIN, CHAR_MAX)
#define SATURATED_uchar(to, x) LIMITED(to, x, 0, UCHAR_MAX)
#define SATURATED_short(to, x) LIMITED(to, x, SHRT_MIN, SHRT_MAX)
#define SATURATED_ushort(to, x) LIMITED(to, x, 0, USHRT_MAX)
#define SATURATED_int SATURATED
#define SATURATED_uint SATURATED
#define SATURATED_long SATURATED
#define SATURATED_ulong SATURATED
