package engine

import (
	"reflect"

	"github.com/clgo-dev/clgo/cl"
)

// The vectors that kernels take as values.
var vectorTypes = map[string]reflect.Type{
	"long4": reflect.TypeFor[[4]int64](), "long8": reflect.TypeFor[[8]int64](), "int8": reflect.TypeFor[[8]int32](),
	"float2": reflect.TypeFor[complex64](), "double2": reflect.TypeFor[complex128](), "ulong2": reflect.TypeFor[[2]uint64](),
}

// prime launches each kernel with no work, because PoCL finishes compiling one at its first launch.
func (kernels Kernels) prime(c *Call) {
	for _, k := range kernels {
		count, err := k.NumArgs()
		c.Check(err)
		args := make([]any, count)
		for i := range args {
			info, err := k.ArgInfo(i)
			c.Check(err)
			if vector := vectorTypes[info.TypeName]; vector != nil {
				args[i] = reflect.Zero(vector).Interface()
			} else if info.Address == cl.AddressPrivate {
				args[i] = 0
			}
		}
		c.Launch(k, 1, args...)
	}
	c.Wait()
}
