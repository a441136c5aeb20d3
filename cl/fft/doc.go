// Package fft has Fourier transforms and convolution, with NumPy's conventions.
//
//	frames := signal.Windows(0, 400, 160)  // a view
//	spectra := fft.Real[complex64](s, array.Mul(s, frames, window))
//
// The functions work like those of package [array]. They take a scope, accept any view, and return
// a new array without waiting for it. A failure is the scope's error, and matches one of array's.
//
// A transform goes along the axes that it names, and is repeated over all others. No axes means the
// last, and a negative axis counts from the end. An axis may have any length from 1 to 2^30, and is
// fastest if that has no prime factor over 31. Results repeat exactly on one device.
//
// # Plans
//
// On a GPU, the first transform of a length compiles a program for it, which [array.Engine.Warm]
// can do at start-up. Some lengths also need a table. The engine keeps the 256 of these plans that it
// has used last, with at most 256 MiB of tables, so lengths may come from requests.
package fft
