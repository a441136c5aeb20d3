// Package array is math on an OpenCL device without writing kernels.
//
// An [Engine] is shared by the whole program. Each request takes a [Scope] from it: one queue, the
// arrays made on it, and its first error. Operations return at once, and after an error they do
// nothing, so a formula needs one check, at [Array.Read], and one clean-up, [Scope.End].
//
// Every operation here gives a new, dense, row-major array. Methods such as [Array.Slice] make views,
// which copy nothing, and are valid wherever an array is. Shapes broadcast as in NumPy. Reductions,
// scans, sorts and top-k work along the last axis unless an option says otherwise, and a negative
// axis counts from the end. An operation takes up to 8 axes, once it has merged those that follow
// each other in memory.
//
// Every type is safe for concurrent use. Operations on one scope run in the order of the calls.
// If one goroutine writes to an array while another reads it or filters by it, the values that the
// second gets are undefined.
//
// Packages [github.com/clgo-dev/clgo/cl/nn], [github.com/clgo-dev/clgo/cl/fft] and
// [github.com/clgo-dev/clgo/cl/sparse] work on the same scopes and arrays.
package array
