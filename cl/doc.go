// Package cl is OpenCL for Go programs that stay up.
//
// This multiplies three numbers on the best device. Its error checks are left out.
//
//	ctx := context.Background()
//	q, err := cl.Open()
//	program, err := q.Context().Build(ctx, `
//		kernel void scale(global float *x, float a) { x[get_global_id(0)] *= a; }`)
//	scale, err := program.CreateKernel("scale")
//	x, err := cl.BufferOf(q.Context(), []float32{1, 2, 3})
//	err = q.Launch(scale, cl.Grid(x.Len()), x, 2.5)
//	values, err := x.ReadAll(ctx, q) // [2.5 5 7.5]
//
// # Where to look
//
//   - Pick a device: [Open], [FindDevice], [Devices].
//   - Compile kernels: [Context.Build], [Context.BuildFS], [WithDefine], [WithCache].
//   - Hold data: [BufferOf], [NewBuffer], [PooledBuffer], [Context.CreateImageFromImage], [NewSVM].
//   - Move data: [Buffer.Read], [Buffer.Write], [Buffer.Fill], [Buffer.Map], [NewPinned].
//   - Run a kernel: [CommandQueue.Launch], [Grid], [Local], [CheckLayout].
//   - Wait: [CommandQueue.Wait], [Event.Wait], [Event.Done].
//   - Measure: [WithProfiling], [Event.Duration], [Context.StartTimeline].
//   - Watch a service: [WithBudget], [ReadStats], [SetLeakProfile], [Context.Err].
//   - Share handles with another library: [Lend], [AdoptContext].
//   - Sum, sort or multiply with no kernel: [github.com/clgo-dev/clgo/cl/array].
//   - Work on those arrays: [github.com/clgo-dev/clgo/cl/nn] for neural networks,
//     [github.com/clgo-dev/clgo/cl/fft] for Fourier transforms and convolution, and
//     [github.com/clgo-dev/clgo/cl/sparse] for sparse matrices.
//   - Test: [github.com/clgo-dev/clgo/cl/cltest].
//
// There are two kinds of method on one set of types. The short verbs, such as Launch, Read and Wait,
// count elements, need an in-order queue and return no event. The Create and Enqueue methods mirror
// OpenCL, with bytes, wait lists and events, and include all of github.com/jgillich/go-opencl.
// Where a short verb does the job of one of those, its comment says which to prefer.
//
// # Goroutines
//
// Every type is safe for concurrent use. Goroutines share a kernel through [CommandQueue.Launch],
// which sets the arguments and enqueues in one step. A goroutine that waits holds no thread, and
// a context.Context ends the wait but not the kernel.
//
// # Lifetimes
//
// Release is optional, idempotent and safe on nil: the collector releases what is dropped. Using a
// released object is an error, never a crash. Releasing a parent leaves its children working.
//
// No call without unsafe.Pointer in its signature can crash the process or corrupt memory, with
// these exceptions. Memory lent to Go ([Pinned], [Mapped], [MappedMemObject], [SVM]) is valid only
// until it is given back. Program binaries, SPIR-V, adopted handles and properties are trusted.
// What a kernel does to its buffers is the kernel's affair. The manual's page on lifetimes adds a
// few faults of particular drivers.
//
// # Errors
//
// Test errors with [errors.Is] against the Err values. A feature that the device lacks gives
// [ErrUnsupported].
package cl
