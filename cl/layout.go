package cl

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/source"
)

// CheckLayout checks that the struct T has the size and offsets that q's device gives typeName,
// which declarations define. The error names the first field that differs.
//
// A field's name in OpenCL C is its tag `cl:"name"`, or else its Go name starting in lower case.
// Fields named _ are padding.
func CheckLayout[T any](ctx context.Context, q *CommandQueue, declarations, typeName string) error {
	t := reflect.TypeFor[T]()
	op := fmt.Sprintf("check layout of %v", t)
	if err := cmp.Or(q.inOrder(), checkElement[T]()); err != nil {
		return wrap(op, err)
	}
	if t.Kind() != reflect.Struct || !source.IsIdentifier(strings.TrimPrefix(typeName, "struct ")) {
		return wrap(op, refuse(ErrInvalidValue, "T must be a struct, and typeName a name such as \"particle\" or \"struct particle\""))
	}
	fields, err := fieldsOf(t, "", "value", 0)
	if err != nil {
		return wrap(op, err)
	}
	fields = append(fields, field{cName: "value", size: t.Size()})
	measured, err := measure(ctx, q, declarations, typeName, fields)
	if err != nil {
		return wrap(op, err)
	}
	for i, f := range fields {
		offset, size := uintptr(measured[2*i]), uintptr(measured[2*i+1])
		switch {
		case f.goName == "" && size != f.size:
			return wrap(op, refuse(ErrInvalidValue, "it has %d bytes in Go and %d on the device; add missing fields, or padding at the end", f.size, size))
		case offset != f.offset:
			return wrap(op, refuse(ErrInvalidValue, "field %s is at byte %d in Go and %d on the device; pad before it with a field named _", f.goName, f.offset, offset))
		case size != f.size:
			return wrap(op, refuse(ErrInvalidValue, "field %s has %d bytes in Go and %d on the device", f.goName, f.size, size))
		}
	}
	return nil
}

type field struct {
	goName, cName string
	offset, size  uintptr
}

// fieldsOf lists the fields of a struct, those of nested structs before the struct itself.
func fieldsOf(t reflect.Type, goPath, cPath string, base uintptr) (fields []field, err error) {
	for i := range t.NumField() {
		f := t.Field(i)
		if f.Name == "_" {
			continue
		}
		name := strings.ToLower(f.Name)
		if f.Name != strings.ToUpper(f.Name) {
			name = strings.ToLower(f.Name[:1]) + f.Name[1:]
		}
		if name = cmp.Or(f.Tag.Get("cl"), name); !source.IsIdentifier(name) {
			return nil, refuse(ErrInvalidValue, "field %s: %q is not a name in OpenCL C", f.Name, name)
		}
		self := field{goPath + f.Name, cPath + "." + name, base + f.Offset, f.Type.Size()}
		inner, index := f.Type, ""
		for ; inner.Kind() == reflect.Array; inner = inner.Elem() {
			index += "[0]"
		}
		if inner.Kind() == reflect.Struct && !vectorTypeOf(inner).known() {
			nested, err := fieldsOf(inner, self.goName+index+".", self.cName+index, self.offset)
			if err != nil {
				return nil, err
			}
			fields = append(fields, nested...)
		}
		fields = append(fields, self)
	}
	return fields, nil
}

// measure returns the offset and size of each field on the device.
func measure(ctx context.Context, q *CommandQueue, declarations, typeName string, fields []field) ([]uint64, error) {
	var questions []string
	for _, f := range fields {
		member := strings.Replace(f.cName, "value", "(*(global "+typeName+" *)clgo_out)", 1)
		questions = append(questions, "(global char *)&"+member+" - (global char *)clgo_out", "sizeof("+member+")")
	}
	program, err := q.context.Build(ctx, declarations+evaluator(questions))
	if err != nil {
		return nil, err
	}
	defer program.Release()
	return q.evaluate(ctx, program, len(questions))
}
