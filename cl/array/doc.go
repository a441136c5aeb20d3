// Package array is math on an OpenCL device without writing kernels.
//
// An [Engine] is shared by the whole program. Each request takes a [Scope] from it: one queue, the
// arrays made on it, and its first error. Operations return at once, and after an error they do
// nothing, so a formula needs one check, at [Array.Read], and one clean-up, [Scope.End].
//
// Arrays are dense and row-major. Reductions, scans, sorts and top-k work along the last axis
// unless an option says otherwise. Every type is safe for concurrent use, but operations on one
// scope run in the order of the calls.
package array
