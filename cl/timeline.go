package cl

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// StartTimeline records the context's next commands, up to limit, for [Context.StopTimeline].
// The context must have been made [WithProfiling]. Until it is stopped, only Release frees it.
func (c *Context) StartTimeline(limit int) error {
	err := c.has()
	switch {
	case err != nil:
	case !c.profiling:
		err = refuse(ErrProfilingInfoNotAvailable, "the context was not made WithProfiling")
	case limit < 1:
		err = refuse(ErrInvalidValue, "limit %d is not positive", limit)
	default:
		_, err = core.Record(c.handle(), limit)
	}
	return wrap("start timeline", err)
}

// A traceEvent is one record of the Trace Event format.
type traceEvent struct {
	Name     string            `json:"name"`
	Phase    string            `json:"ph"`
	Process  int               `json:"pid"`
	Thread   int               `json:"tid"`
	Start    float64           `json:"ts"` // microseconds
	Duration float64           `json:"dur"`
	Args     map[string]string `json:"args,omitempty"`
	start    int64
}

// StopTimeline ends the recording, waits for its commands, and writes them to w as JSON that
// Perfetto and chrome://tracing open, with a track for each queue. Failed commands are left out.
func (c *Context) StopTimeline(ctx context.Context, w io.Writer) error {
	const op = "stop timeline"
	if w == nil {
		return wrap(op, refuse(ErrInvalidValue, "w is nil"))
	}
	dropped, err := core.Record(c.handle(), 0)
	if err != nil {
		return wrap(op, err)
	}
	ctx = orBackground(ctx)
	events, tracks, first := []traceEvent{}, map[core.ID]int{}, int64(math.MaxInt64)
	for {
		id, queue, label := core.NextRecord(c.handle())
		if id == 0 {
			break
		}
		e := c.newEvent(id)
		failure := core.Await(ctx, e.handle())
		start, end := e.time(ProfilingInfoCommandStart), e.time(ProfilingInfoCommandEnd)
		e.Release()
		if cmp.Or(failure, start.err, end.err) != nil {
			continue
		}
		if tracks[queue] == 0 {
			tracks[queue] = len(tracks) + 1
			name := map[string]string{"name": fmt.Sprint("queue ", len(tracks))}
			events = append(events, traceEvent{Name: "thread_name", Phase: "M", Process: 1, Thread: len(tracks), Args: name})
		}
		first = min(first, start.value)
		events = append(events, traceEvent{
			Name: strings.TrimPrefix(label, "clEnqueue"), Phase: "X", Process: 1, Thread: tracks[queue],
			Duration: float64(end.value-start.value) / 1e3, start: start.value,
		})
	}
	if err := cmp.Or(ctx.Err(), core.Check(c.handle())); err != nil {
		return wrap(op, err)
	}
	for i := range events {
		events[i].Start = float64(max(events[i].start-first, 0)) / 1e3
	}
	trace := map[string]any{"traceEvents": events, "otherData": map[string]int{"dropped": dropped}}
	return wrap(op, json.NewEncoder(w).Encode(trace))
}
