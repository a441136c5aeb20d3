package core

import (
	"context"
	"runtime"
	"sync"
)

// A Token is the number by which the core's notices find their listener.
type Token uintptr

// A Notice says that an event has ended, or carries a driver's callback.
type Notice struct {
	Token Token
	Err   error
	Text  string
}

type listener struct {
	hear     func(Notice)
	repeated bool
}

var listeners = struct {
	sync.Mutex
	byToken map[Token]listener
	last    Token
}{byToken: map[Token]listener{}}

// Listen registers hear for a token's next notice, or for all of them if repeated.
// It runs on the goroutine that polls events, so it must not block.
func Listen(repeated bool, hear func(Notice)) Token {
	listeners.Lock()
	defer listeners.Unlock()
	listeners.last++
	listeners.byToken[listeners.last] = listener{hear, repeated}
	return listeners.last
}

// Forget removes the token's listener.
func (t Token) Forget() {
	listeners.Lock()
	defer listeners.Unlock()
	delete(listeners.byToken, t)
}

// deliverNotices lends the core one thread, on which it polls the events of every waiter.
func deliverNotices() {
	var notices []Notice
	for {
		notices = abiNext(notices[:0])
		for _, notice := range notices {
			listeners.Lock()
			l, ok := listeners.byToken[notice.Token]
			if !l.repeated {
				delete(listeners.byToken, notice.Token)
			}
			listeners.Unlock()
			if ok {
				l.hear(notice)
			}
		}
	}
}

// A Callback is a C function that posts a notice to the token given as its user data.
type Callback int

// The signatures of callback. The values are those of clgo_callback_kind.
const (
	OnDestroy Callback = iota
	OnEvent
	OnError
)

// Address returns the function's address.
func (c Callback) Address() uintptr { return abiCallback(c) }

// Watch calls ended, which must not block, when the event has ended. It does not flush.
func Watch(event ID, ended func(error)) (Token, error) {
	token := Listen(false, func(n Notice) { ended(n.Err) })
	if err := briefly(func() result { return abiWatch(event, token) }).err; err != nil {
		token.Forget()
		return 0, err
	}
	return token, nil
}

// Begin flushes, and spins briefly, for an event or for all that a queue holds. It returns an
// event to watch, or zero if the wait is over.
func Begin(ctx context.Context, h *Handle) (ID, error) {
	if err := Acquire(ctx, turnstile); err != nil {
		return 0, err
	}
	defer leave()
	r := abiAwait(h.ID())
	runtime.KeepAlive(h)
	return r.event, r.err
}

// Await waits for an event, or for all that a queue holds, without holding a thread.
func Await(ctx context.Context, h *Handle) error {
	event, err := Begin(ctx, h)
	if event == 0 {
		return err
	}
	if err := sleepOn(ctx, event); err != nil {
		return err
	}
	return Recheck(ctx, h)
}

// Recheck is Check at the end of a wait, during which h may have been released.
func Recheck(ctx context.Context, h *Handle) error {
	if err := Acquire(ctx, turnstile); err != nil {
		return err
	}
	defer leave()
	if err := Check(h); err != nil && err.(*Error).Status != Stale {
		return err
	}
	return nil
}

// sleepOn waits for the event, and releases it.
func sleepOn(ctx context.Context, event ID) error {
	ended := make(chan error, 1)
	token, err := Watch(event, func(err error) { ended <- err })
	event.ReleaseEvent()
	if err != nil {
		return err
	}
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		token.Forget()
		abiUnwatch(token)
		return ctx.Err()
	}
}

// Acquire takes a place in a semaphore, unless ctx has ended or ends first.
func Acquire(ctx context.Context, semaphore chan<- struct{}) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case semaphore <- struct{}{}:
		return nil
	default:
	}
	select {
	case semaphore <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// SetStatus sets a user event. It passes no turnstile, since those inside may be waiting for it.
func SetStatus(event *Handle, status int32) error {
	defer runtime.KeepAlive(event)
	return abiSetStatus(event.ID(), status).err
}

// Status returns an event's execution status, which shows a failed user event that it depends on.
func Status(event *Handle) (int32, error) {
	r := briefly(func() result { return abiStatus(event.ID()) })
	runtime.KeepAlive(event)
	return int32(r.value), r.err
}
