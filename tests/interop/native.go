// Package interop tests clgo beside C code. With the build tag clblast, that includes CLBlast.
package interop

/*
typedef struct { int* data; int amount; } job;

static void add(void* args) { *((job*)args)->data += ((job*)args)->amount; }
static void* add_address(void) { return add; }
*/
import "C"

import "unsafe"

// nativeAdd is a native kernel. Its arguments are a buffer's address, and an int to add to it.
func nativeAdd() unsafe.Pointer { return C.add_address() }
