package cl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

var (
	// ErrUnsupported means that the device or its driver lacks a feature.
	ErrUnsupported = errors.New("cl: unsupported")
	// ErrUnknown means that a call failed without a status that says why.
	ErrUnknown = errors.New("cl: unknown error")
	// ErrReleased means that an object was nil, or was used after its Release.
	ErrReleased = errors.New("cl: released object")
	// ErrDeviceLost means that the driver fails every call on a context, which cannot recover.
	// See [Context.Err].
	ErrDeviceLost = errors.New("cl: device lost")
)

// A cause is a failure in clgo's own words, which errors.Is matches to each of its kinds.
type cause struct {
	text  string
	kinds []error
}

func (c *cause) Error() string   { return c.text }
func (c *cause) Unwrap() []error { return c.kinds }

// refuse reports a failed check of clgo's own.
func refuse(kind error, format string, args ...any) error {
	return &cause{fmt.Sprintf(format, args...), []error{kind}}
}

// lacks reports a feature that the device does not have.
func lacks(feature string) error {
	return refuse(ErrUnsupported, "the device does not support %s", feature)
}

var kinds = [core.Kinds + 1]struct {
	name    string
	invalid error
}{
	core.Platform: {"platform", ErrInvalidPlatform},
	core.Device:   {"device", ErrInvalidDevice},
	core.Context:  {"context", ErrInvalidContext},
	core.Queue:    {"queue", ErrInvalidCommandQueue},
	core.Memory:   {"memory object", ErrInvalidMemObject},
	core.Sampler:  {"sampler", ErrInvalidSampler},
	core.Program:  {"program", ErrInvalidProgram},
	core.Kernel:   {"kernel", ErrInvalidKernel},
	core.Event:    {"event", ErrInvalidEvent},
	core.Host:     {"pinned memory", ErrInvalidHostPtr},
	core.SVM:      {"SVM block", ErrInvalidMemObject},
	core.Kinds:    {"argument", ErrInvalidMemObject},
}

func released(kind core.Kind) error {
	k := kinds[kind]
	return &cause{"the " + k.name + " is nil or was released", []error{ErrReleased, k.invalid}}
}

// explain puts an error from the core into words, and leaves any other as it is.
func explain(err error) error {
	e, ok := err.(*core.Error)
	if !ok {
		return err
	}
	switch e.Status {
	case core.NoLoader:
		return refuse(ErrPlatformNotFound, "%s", noLoaderAdvice(e.Call))
	case core.Unsupported:
		return refuse(ErrUnsupported, "the platform does not have %s", e.Call)
	case core.Stale:
		return released(core.Kind(e.Detail))
	case core.Foreign:
		k := kinds[e.Detail]
		return &cause{"the " + k.name + " belongs to another context", []error{ErrInvalidContext, k.invalid}}
	case core.Failed:
		text := fmt.Sprintf("%s failed with status %d", e.Call, e.Detail)
		return &cause{text, []error{ErrExecStatusErrorForEventsInWaitList, statusError(e.Detail)}}
	case core.Lost:
		return refuse(ErrDeviceLost, "the device was lost (status %d); open a new context or restart", e.Detail)
	case core.WrongQueue:
		return refuse(ErrInvalidCommandQueue, "a pooled buffer works only on the queue that it was taken for")
	case core.UnsetArg:
		return refuse(ErrInvalidKernelArgs, "argument %d is not set", e.Detail)
	case core.Internal:
		return refuse(ErrUnknown, "internal error in %s", e.Call)
	}
	kind := statusError(e.Status)
	return refuse(kind, "%s: %s", e.Call, strings.TrimPrefix(kind.Error(), "cl: "))
}

// wrap adds the operation to an error.
func wrap(op string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cl: %s: %w", op, explain(err))
}

// bare is wrap for the methods inherited from go-opencl, whose callers compare with == and assert
// types: it returns the driver's statuses, ErrUnsupported and BuildError as they are.
func bare(op string, err error) error {
	switch e := err.(type) {
	case BuildError, ErrUnsupportedArgumentType:
		return err
	case *cause:
		if slices.Contains(e.kinds, ErrUnsupported) {
			return ErrUnsupported
		}
	case *core.Error:
		switch {
		case e.Status == core.Unsupported:
			return ErrUnsupported
		case e.Status == core.Failed:
			return ErrExecStatusErrorForEventsInWaitList
		case e.Status > core.NoLoader:
			return statusError(e.Status)
		}
	}
	return wrap(op, err)
}

// is reports whether err, which may come straight from the core, is of one of the kinds.
func is(err error, kinds ...error) bool {
	if err == nil {
		return false
	}
	err = explain(err)
	return slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
}

// statusOf returns the status of an error straight from the core, or zero.
func statusOf(err error) int32 {
	if e, ok := err.(*core.Error); ok {
		return e.Status
	}
	return 0
}
