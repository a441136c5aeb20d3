// Package cl is OpenCL for Go programs that stay up.
//
// Every type is safe for concurrent use. Goroutines share a kernel through [CommandQueue.Launch],
// which sets the arguments and enqueues in one step. A goroutine that waits holds no thread, and
// a context.Context ends the wait but not the kernel.
//
// Release is optional, idempotent and safe on nil: the collector releases what is dropped. Using a
// released object is an error, never a crash. Releasing a parent leaves its children working.
//
// No call without unsafe.Pointer in its signature can crash the process or corrupt memory, with
// these exceptions. Memory lent to Go ([Pinned], [Mapped], [MappedMemObject], [SVM]) is valid only
// until it is given back. Program binaries, SPIR-V, adopted handles and properties are trusted.
// What a kernel does to its buffers is the kernel's affair.
//
// There are two kinds of method on one set of types. The short verbs, such as Launch, Read and Wait,
// count elements, need an in-order queue and return no event. The Create and Enqueue methods mirror
// OpenCL, with bytes, wait lists and events, and include all of github.com/jgillich/go-opencl.
//
// Test errors with [errors.Is] against the Err values. A feature that the device lacks gives
// [ErrUnsupported].
package cl
