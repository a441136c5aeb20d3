package core

import (
	"bytes"
	"runtime"
)

// Record starts recording up to limit of a context's commands, or stops for zero.
// It returns how many did not fit since it was last called.
func Record(context *Handle, limit int) (dropped int, err error) {
	r := abiRecord(context.ID(), limit)
	runtime.KeepAlive(context)
	return int(r.value), r.err
}

// NextRecord takes the oldest recorded command. event is zero at the end.
func NextRecord(context *Handle) (event, queue ID, label string) {
	text := make([]byte, 256)
	r := abiNextRecord(context.ID(), text)
	runtime.KeepAlive(context)
	text, _, _ = bytes.Cut(text, []byte{0})
	return r.event, ID(r.value), string(text)
}
