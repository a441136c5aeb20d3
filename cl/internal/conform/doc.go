// Package conform checks the operations of packages array, nn, fft and sparse against plain Go, on any
// device. The tests and "clgo selftest" run it.
//
// A [Case] is one operation in one element type under one strategy. It runs in rounds, and each round
// draws new shapes, values and chains of views from the seed. At the end of a round, all the memory
// behind its views is compared with the host's copy, so a stray write fails it too.
//
// The reference shares no code with what it checks. It has no offsets or strides: a view is the list
// of its elements' positions. It asks no more of a device than OpenCL does. Sums are of small whole
// numbers, so that their order does not matter, quotients may be slightly off, and denormals are
// only ever moved.
//
// # Adding to it
//
// An operation is a function of a trial, and a line in the list at the head of its family's file. The
// function draws shapes (shapes.go) and values (draw.go), gets random views of them from input or
// destination (operand.go), and passes the operation's result to expect (compare.go).
//
// A new family also needs a line in cases.go and a test of its own. A new strategy is named in the
// lines of the operations that have it.
//
// Compiling takes nearly all of the time, so reuse the operators and expressions that are here.
package conform
