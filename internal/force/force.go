// Package force lets the benchmarks choose the strategies of a scope, which no user can.
package force

// Portable makes an unused *array.Scope run the kernels that any GPU can. It reports false if the
// device cannot. Package array sets it.
var Portable func(scope any) bool
