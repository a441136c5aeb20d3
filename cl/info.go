package cl

import (
	"bytes"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// An answer is the outcome of an info query, which a getter shapes in one line.
type answer[T any] struct {
	value T
	err   error
}

// get returns the value, or an error that names the query.
func (a answer[T]) get() (T, error) { return a.value, wrap("query", a.err) }

// bare is get for a method inherited from go-opencl.
func (a answer[T]) bare() (T, error) { return a.value, bare("query", a.err) }

// orZero returns the value, which is zero if the query failed.
func (a answer[T]) orZero() T { return a.value }

// A query is an entry point and its arguments, of which the last is the property.
type query struct {
	entry string
	args  []any
	err   error // why the query must not be made, if it must not
}

func ask(entry string, args ...any) query { return query{entry: entry, args: args} }

// list reads an array of T.
func list[T any](q query) answer[[]T] {
	if q.err != nil {
		return answer[[]T]{err: q.err}
	}
	values, err := core.Info[T](q.entry, q.args...)
	return answer[[]T]{values, err}
}

// then converts a successful answer.
func then[From, To any](a answer[From], convert func(From) To) answer[To] {
	out := answer[To]{err: a.err}
	if a.err == nil {
		out.value = convert(a.value)
	}
	return out
}

// one reads a single T. An empty answer gives the zero value.
func one[T any](q query) answer[T] {
	return then(list[T](q), func(values []T) (first T) {
		if len(values) > 0 {
			first = values[0]
		}
		return first
	})
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~uintptr
}

// number reads an integer whose C type is as wide as Wire.
func number[T, Wire integer](q query) answer[T] {
	return then(one[Wire](q), func(v Wire) T { return T(v) })
}

func convertAll[To, From integer](values []From) []To {
	out := make([]To, len(values))
	for i, v := range values {
		out[i] = To(v)
	}
	return out
}

func (q query) uint() answer[int]    { return number[int, uint32](q) }
func (q query) size() answer[int]    { return number[int, uintptr](q) }
func (q query) ulong() answer[int64] { return one[int64](q) }
func (q query) sizes() answer[[]int] { return then(list[uintptr](q), convertAll[int]) }

func (q query) bool() answer[bool] {
	return then(one[uint32](q), func(v uint32) bool { return v != 0 })
}

func (q query) string() answer[string] { return then(list[byte](q), cString) }

// names reads a list of names separated by spaces or semicolons.
func (q query) names() answer[[]string] {
	return then(q.string(), func(s string) []string {
		return strings.Fields(strings.ReplaceAll(s, ";", " "))
	})
}

func cString(b []byte) string {
	b, _, _ = bytes.Cut(b, []byte{0})
	return string(b)
}

// enumerate runs an entry point that ends in a capacity, a list and a count, twice.
func enumerate[T any](entry string, args ...any) ([]T, error) {
	var count uint32
	args = args[:len(args):len(args)]
	if _, err := core.Call(entry, append(args, 0, nil, &count)...); err != nil || count == 0 {
		return nil, err
	}
	items := make([]T, count)
	if _, err := core.Call(entry, append(args, len(items), items, nil)...); err != nil {
		return nil, err
	}
	return items, nil
}

func handles[T Object](owners []T) []*core.Handle {
	if len(owners) == 0 {
		return nil
	}
	list := make([]*core.Handle, len(owners))
	for i, o := range owners {
		list[i] = o.handle()
	}
	return list
}

// orEmpty lets a method read the fields of a nil receiver, which then acts as a released one.
func orEmpty[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}
