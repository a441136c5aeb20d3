// Package stress tests what only shows under the collector, with many goroutines, or over time.
// The flags -steps, -seed and -launches make the model test and the soak longer.
package stress
