// Package check holds the assertions that clgo's own tests share.
package check

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
)

// Must returns value, and panics on an error, which fails the test with a stack.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Own returns a function of the test that releases the object at the test's end:
//
//	x := check.Own(cl.NewBuffer[float32](c, 4))(t)
func Own[T interface{ Release() }](object T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		OK(t, err)
		t.Cleanup(object.Release)
		return object
	}
}

// Done waits for a command that was just enqueued, and releases its event.
func Done(e *cl.Event, err error) error {
	if err != nil {
		return err
	}
	defer e.Release()
	return cl.WaitForEvents([]*cl.Event{e})
}

// Err drops a call's value.
func Err[T any](_ T, err error) error { return err }

// OK ends the test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal compares deeply.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %.400v\nwant %.400v", fmt.Sprint(got), fmt.Sprint(want))
	}
}

// Fails checks that err is of a kind, unless that is nil, and that its text has each of the words.
func Fails(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Errorf("got the error %v; want %v %q", err, kind, words)
		return
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the error %q does not say %q", err, word)
		}
	}
}

// Eventually collects garbage until a condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came true that %s", what)
		}
		runtime.GC()
	}
}

// Kernel builds source, and returns its kernel named k for the length of the test.
func Kernel(t testing.TB, q *cl.CommandQueue, source string, opts ...cl.BuildOption) *cl.Kernel {
	t.Helper()
	program := Own(q.Context().Build(t.Context(), source, opts...))(t)
	return Own(program.CreateKernel("k"))(t)
}

// Buffer returns a buffer of values for the length of the test.
func Buffer[T any](t testing.TB, q *cl.CommandQueue, values ...T) *cl.Buffer[T] {
	t.Helper()
	return Own(cl.BufferOf(q.Context(), values))(t)
}

// Holds compares a buffer's contents.
func Holds[T any](t testing.TB, q *cl.CommandQueue, b *cl.Buffer[T], want ...T) {
	t.Helper()
	got, err := b.ReadAll(t.Context(), q)
	OK(t, err)
	if !SameBits(got, want) {
		Equal(t, got, append([]T{}, want...))
	}
}

// SameBits compares slices of plain values, and is fast under the race detector too.
func SameBits[T any](a, b []T) bool { return bytes.Equal(asBytes(a), asBytes(b)) }

func asBytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

// Gate holds up q's later commands until the user event that it returns is set.
func Gate(t testing.TB, q *cl.CommandQueue) *cl.Event {
	t.Helper()
	gate := Own(q.Context().CreateUserEvent())(t)
	Own(q.EnqueueBarrierWithWaitList([]*cl.Event{gate}))(t)
	return gate
}

// Supported skips the test if err says that the device lacks a feature.
func Supported(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, cl.ErrUnsupported) {
		t.Skip(err)
	}
	OK(t, err)
}

// Count returns 0, 1, … n-1.
func Count[T cl.Scalar](n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(i)
	}
	return values
}

// IsPoCL reports whether the device's driver is PoCL, for tests of what only that driver does.
func IsPoCL(d *cl.Device) bool { return d.Platform().Name() == "Portable Computing Language" }

// Output runs a kernel whose only parameter is a buffer of n integers, and returns them.
func Output(t testing.TB, q *cl.CommandQueue, k *cl.Kernel, n int) []int32 {
	t.Helper()
	out := Buffer(t, q, make([]int32, n)...)
	OK(t, q.Launch(k, cl.Grid(1), out))
	return Must(out.ReadAll(t.Context(), q))
}

// OnCPU is the variables for a child process that picks a CPU device, if there is one.
func OnCPU(variables ...string) func() []string {
	return func() []string {
		if _, err := cl.FindDevice("cpu"); err == nil {
			return append(variables, "CLGO_DEVICE=cpu")
		}
		return variables
	}
}
