package engine

import (
	"errors"
	"fmt"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// The kinds of error, which package array exports and describes.
var (
	ErrShape    = layout.ErrShape
	ErrIndex    = layout.ErrIndex
	ErrArgument = layout.ErrArgument
	ErrScope    = errors.New("bad scope")
)

var (
	errEnded    = Refuse(ErrScope, "the scope is nil or has ended")
	errReleased = Refuse(cl.ErrReleased, "the engine is nil or was released")
)

// Refuse is an error of a kind.
func Refuse(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}

// An opError names the operation that is to blame.
type opError struct {
	op    string
	cause error
}

func (e *opError) Error() string { return "array: " + e.op + ": " + e.cause.Error() }
func (e *opError) Unwrap() error { return e.cause }

// Blame names an operation in err, unless err is nil or already names one.
func Blame(op string, err error) error {
	if _, blamed := err.(*opError); blamed || err == nil {
		return err
	}
	return &opError{op, err}
}
