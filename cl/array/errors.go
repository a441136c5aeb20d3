package array

import (
	"errors"
	"fmt"
)

// Errors of this package match one of these, or one of package cl's, with errors.Is.
var (
	// ErrShape means that shapes do not fit each other or the operation.
	ErrShape = errors.New("bad shape")
	// ErrIndex means that an index is out of range, or that int32 indices cannot hold the length.
	ErrIndex = errors.New("bad index")
	// ErrScope means that a scope has ended, or an array is released, read-only or another scope's.
	ErrScope = errors.New("bad scope")
	// ErrArgument means a bad expression, option or scalar.
	ErrArgument = errors.New("bad argument")
)

func refuse(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}

func wrap(op string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("array: %s: %w", op, err)
}
