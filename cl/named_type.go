package cl

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/source"
)

// A namedType is what the compiler says of a struct, typedef or enum. Argument info gives only the
// name, and PoCL takes a value of any size for it.
type namedType struct {
	Size, Alignment int
	Builtin         string // what it stands for or is an array of, if that is a built-in type
}

var declaresType = regexp.MustCompile(`\b(typedef|struct|union|enum)\b`)

// askAboutTypes builds the unit once more, with a kernel that describes the types. It leaves out
// those that have no size, and those on which the devices differ.
func (c *Context) askAboutTypes(ctx context.Context, unit *source.Unit, flags string, names []string) (map[string]namedType, error) {
	types := map[string]namedType{}
	if len(names) == 0 {
		return types, nil
	}
	builtins := c.builtinTypes()
	var questions []string
	for _, name := range names {
		questions = append(questions, "sizeof("+name+")", "__alignof__("+name+")", whichBuiltin(name, builtins))
	}
	program, err := c.compileUnit(unit.Followed(evaluator(questions)), strings.TrimSpace(flags+" -w"))
	if log, ok := err.(BuildError); ok && len(log.Diagnostics()) > 0 {
		return c.askAboutHalves(ctx, unit, flags, names) // one of them is incomplete
	} else if err != nil {
		return nil, err
	}
	defer program.Release()

	for i, d := range c.devices {
		answers, err := c.evaluateOn(ctx, d, program, len(questions))
		if err != nil {
			return nil, err
		}
		for j, name := range names {
			t := namedType{Size: int(answers[3*j]), Alignment: int(answers[3*j+1])}
			if index := answers[3*j+2]; index < uint64(len(builtins)) {
				t.Builtin = builtins[index]
			}
			if i == 0 {
				types[name] = t
			} else if types[name] != t {
				delete(types, name)
			}
		}
	}
	return types, nil
}

func (c *Context) askAboutHalves(ctx context.Context, unit *source.Unit, flags string, names []string) (map[string]namedType, error) {
	types := map[string]namedType{}
	if len(names) == 1 {
		return types, nil
	}
	for half := range slices.Chunk(names, (len(names)+1)/2) {
		some, err := c.askAboutTypes(ctx, unit, flags, half)
		if err != nil {
			return nil, err
		}
		maps.Copy(types, some)
	}
	return types, nil
}

func (c *Context) evaluateOn(ctx context.Context, d *Device, program *Program, count int) ([]uint64, error) {
	q, err := c.newQueue(d, 0, 0, nil)
	if err != nil {
		return nil, err
	}
	defer q.Release()
	return q.evaluate(ctx, program, count)
}

// whichBuiltin is an expression for the index of the type that name stands for, or is an array of.
func whichBuiltin(name string, builtins []string) string {
	var index strings.Builder
	for i, builtin := range builtins {
		test := fmt.Sprintf("__builtin_types_compatible_p(%s, %s)", name, builtin)
		if element := parseVectorType(builtin); element.known() {
			if builtin != "half" { // of which there are no arrays without cl_khr_fp16
				test += fmt.Sprintf(" || __builtin_types_compatible_p(%s, %s[])", name, builtin)
			}
			// The size sees through "#define double float".
			test = fmt.Sprintf("(%s) && sizeof(%s) == %d", test, builtin, element.size())
		}
		choice := fmt.Sprintf("%s ? %d : ", test, i)
		if strings.HasPrefix(builtin, "atomic_") {
			choice = "\n#if __OPENCL_C_VERSION__ >= 200\n" + choice + "\n#endif\n"
		}
		index.WriteString(choice)
	}
	return fmt.Sprint(index.String(), len(builtins))
}

// builtinTypes names the types that every kernel of the context may mention.
func (c *Context) builtinTypes() []string {
	all := func(has func(*Device) bool) bool {
		return !slices.ContainsFunc(c.devices, func(d *Device) bool { return !has(d) })
	}
	names := []string{"half", "bool", "atomic_int", "atomic_uint", "atomic_float"}
	if all((*Device).ImageSupport) {
		names = append(names, "sampler_t")
	}
	doubles := all(func(d *Device) bool { return d.DoubleFPConfig() != 0 })
	for _, scalar := range slices.Sorted(maps.Keys(scalars)) {
		if scalar == "half" || scalar == "double" && !doubles {
			continue
		}
		for _, width := range []string{"", "2", "3", "4", "8", "16"} {
			names = append(names, scalar+width)
		}
	}
	return names
}
