package cl

import (
	"runtime"
	"sync"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// An errorSink receives a context's error messages until the context is released or collected.
type errorSink struct {
	token core.Token
	_     *byte // keeps it out of the allocator's shared blocks, whose cleanups may never run
}

func newErrorSink(handle func(string)) *errorSink {
	if handle == nil {
		return nil
	}
	sink := &errorSink{token: core.Listen(true, func(n core.Notice) { go handle(n.Text) })}
	runtime.AddCleanup(sink, core.Token.Forget, sink.token)
	return sink
}

func (s *errorSink) callback() (address uintptr, token core.Token) {
	if s == nil {
		return 0, 0
	}
	return core.OnError.Address(), s.token
}

func (s *errorSink) close() {
	if s != nil {
		s.token.Forget()
	}
}

// onDestroy calls f, which must not block, when the driver has destroyed the object.
func onDestroy(entry string, h *core.Handle, f func()) error {
	token := core.Listen(false, func(core.Notice) { f() })
	_, err := core.Call(entry, h, core.OnDestroy.Address(), token)
	if err != nil {
		token.Forget()
	}
	return err
}

var errNilFunc = refuse(ErrInvalidValue, "the function is nil")

// SetDestructorCallback calls f on a new goroutine when the driver has destroyed the context, which
// is after the last thing made in it. It needs OpenCL 3.0.
func (c *Context) SetDestructorCallback(f func()) error {
	return setDestructor("clSetContextDestructorCallback", c.handle(), f)
}

// SetDestructorCallback calls f on a new goroutine when the driver has freed the memory.
// If f refers to m, only Release frees it.
func (m *MemObject) SetDestructorCallback(f func()) error {
	return setDestructor("clSetMemObjectDestructorCallback", m.handle(), f)
}

func setDestructor(entry string, h *core.Handle, f func()) error {
	if f == nil {
		return wrap("set destructor callback", errNilFunc)
	}
	return wrap("set destructor callback", onDestroy(entry, h, func() { go f() }))
}

// SetCallback calls f once, on a new goroutine, when the command reaches status or a later one.
// f gets nil, or the command's failure. Releasing the event does not cancel it.
func (e *Event) SetCallback(status CommandExecStatus, f func(error)) error {
	const op = "set event callback"
	switch {
	case f == nil:
		return wrap(op, errNilFunc)
	case status < CommandExecStatusComplete || status > CommandExecStatusSubmitted:
		return wrap(op, refuse(ErrInvalidValue, "status is %v; use Submitted, Running or Complete", status))
	}
	own, err := e.share()
	if err != nil {
		return wrap(op, err)
	}
	var once sync.Once
	call := func(err error) { once.Do(func() { go f(wrap("wait", err)) }) }
	var early core.Token
	if status != CommandExecStatusComplete {
		early, err = own.onProgress(status, func() { call(nil) })
	}
	if err == nil {
		// Drivers skip some callbacks, so the watcher has the last word.
		err = own.watch(func(err error) {
			early.Forget()
			call(err)
			go own.Release()
		})
	}
	if err != nil {
		early.Forget()
		own.Release()
	}
	return wrap(op, err)
}

// onProgress calls reached if the driver says that the command has got to status, and the command
// has not failed. Drivers say so of failed commands too.
func (e *Event) onProgress(status CommandExecStatus, reached func()) (core.Token, error) {
	token := core.Listen(false, func(core.Notice) {
		go func() {
			if now, err := e.Status(); err == nil && now >= CommandExecStatusComplete {
				reached()
			}
		}()
	})
	_, err := core.Call("clSetEventCallback", e.handle(), status, core.OnEvent.Address(), token)
	return token, err
}
