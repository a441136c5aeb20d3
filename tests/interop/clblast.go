//go:build clblast

package interop

/*
#cgo LDFLAGS: -lclblast
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
*/
import "C"

import "unsafe"

// saxpy has CLBlast enqueue y += alpha*x. It returns the command's event and CLBlast's status.
func saxpy(queue, x, y unsafe.Pointer, n int, alpha float32) (event unsafe.Pointer, status int) {
	q := C.cl_command_queue(queue)
	var e C.cl_event
	code := C.CLBlastSaxpy(C.size_t(n), C.float(alpha), C.cl_mem(x), 0, 1, C.cl_mem(y), 0, 1, &q, &e)
	return unsafe.Pointer(e), int(code)
}
