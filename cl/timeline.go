package cl

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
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
}

// A timedCommand is a recorded command, with its times in nanoseconds.
type timedCommand struct {
	name       string
	queue      core.ID
	start, end int64
}

// StopTimeline ends the recording, waits for its commands, and writes them to w as JSON that
// Perfetto and chrome://tracing open, with a track for each queue, and more for one whose commands
// overlap. Failed commands are left out.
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
	var commands []timedCommand
	for {
		id, queue, label := core.NextRecord(c.handle())
		if id == 0 {
			break
		}
		e := c.newEvent(id)
		failure := core.Await(ctx, e.handle())
		start, end := e.time(ProfilingInfoCommandStart), e.time(ProfilingInfoCommandEnd)
		e.Release()
		if cmp.Or(failure, start.err, end.err) == nil {
			name := strings.TrimPrefix(label, "clEnqueue")
			commands = append(commands, timedCommand{name, queue, start.value, max(start.value, end.value)})
		}
	}
	if err := cmp.Or(ctx.Err(), core.Check(c.handle())); err != nil {
		return wrap(op, err)
	}
	trace := map[string]any{"traceEvents": traceEvents(commands), "otherData": map[string]int{"dropped": dropped}}
	return wrap(op, json.NewEncoder(w).Encode(trace))
}

// A track is a row of the trace. Viewers drop a command that overlaps another on its track.
type track struct {
	id     int
	freeAt int64
}

// traceEvents puts each command on the first of its queue's tracks that is free.
func traceEvents(commands []timedCommand) []traceEvent {
	numbers := map[core.ID]int{}
	for _, c := range commands {
		numbers[c.queue] = cmp.Or(numbers[c.queue], len(numbers)+1)
	}
	slices.SortStableFunc(commands, func(a, b timedCommand) int { return cmp.Compare(a.start, b.start) })
	events, tracks, count := []traceEvent{}, map[core.ID][]*track{}, 0
	for _, c := range commands {
		lane := slices.IndexFunc(tracks[c.queue], func(t *track) bool { return t.freeAt <= c.start })
		if lane < 0 {
			count++
			lane = len(tracks[c.queue])
			tracks[c.queue] = append(tracks[c.queue], &track{id: count})
			name := fmt.Sprint("queue ", numbers[c.queue])
			if lane > 0 {
				name += fmt.Sprintf(" (%d)", lane+1)
			}
			events = append(events, traceEvent{Name: "thread_name", Phase: "M", Process: 1, Thread: count, Args: map[string]string{"name": name}})
		}
		t := tracks[c.queue][lane]
		t.freeAt = c.end
		events = append(events, traceEvent{
			Name: c.name, Phase: "X", Process: 1, Thread: t.id,
			Start: float64(c.start-commands[0].start) / 1e3, Duration: float64(c.end-c.start) / 1e3,
		})
	}
	return events
}
