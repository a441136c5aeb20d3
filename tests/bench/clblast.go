package main

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stddef.h>

typedef int (*sgemm)(int layout, int transpose_a, int transpose_b, size_t m, size_t n, size_t k,
	float alpha, void* a, size_t a_offset, size_t lda, void* b, size_t b_offset, size_t ldb,
	float beta, void* c, size_t c_offset, size_t ldc, void** queue, void** event);

static void* find_sgemm(void) {
	void* library = dlopen("libclblast.so.1", RTLD_NOW);
	return library ? dlsym(library, "CLBlastSgemm") : NULL;
}

static int square_product(void* function, void* queue, void* a, void* b, void* c, size_t n) {
	const int row_major = 101, no_transpose = 111;
	return ((sgemm)function)(row_major, no_transpose, no_transpose, n, n, n, 1, a, 0, n, b, 0, n, 0, c, 0, n, &queue, NULL);
}
*/
import "C"

import (
	"log"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
)

type nothing struct{}

func (nothing) Release() {}

// besideCLBlast reports a float32 product beside CLBlast's, with the tuning that it ships with.
func besideCLBlast(s *array.Scope, work string, seconds float64, n int) {
	function := C.find_sgemm()
	if function == nil {
		log.Print("libclblast.so.1 is not installed")
		return
	}
	objects := []cl.Object{s.Queue()}
	for range 3 {
		objects = append(objects, randomMatrix[float32](s, n, n).Buffer(s).Mem())
	}
	var raw []unsafe.Pointer
	for _, object := range objects {
		handle, giveBack, err := cl.Lend(object)
		check(err)
		defer giveBack()
		raw = append(raw, handle)
	}
	report(work, seconds, "CLBlast", timeOperation(s, func() releaser {
		if status := C.square_product(function, raw[0], raw[1], raw[2], raw[3], C.size_t(n)); status != 0 {
			log.Fatalf("CLBlast failed with status %d", status)
		}
		return nothing{}
	}), asRate(cube(n).operations()))
}
