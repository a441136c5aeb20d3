package cl

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/source"
)

// A namedType is what the compiler says of a struct or typedef. Argument info gives only the name,
// and PoCL takes a value of any size for it.
type namedType struct {
	size    int
	builtin vectorType // what it stands for, if that is a scalar or vector
}

var (
	declaresType = regexp.MustCompile(`\b(typedef|struct|union|enum)\b`)
	typeName     = regexp.MustCompile(`^((struct|union|enum) )?\w+$`)
)

// typeName is the struct or typedef that the parameter holds or points to, or "".
func (p *param) typeName() string {
	name, pointer := strings.CutSuffix(p.info.TypeName, "*")
	name = strings.TrimSpace(name)
	if p.element.known() || name == "void" || !typeName.MatchString(name) || p.class != takesValue && !(pointer && p.class == takesBuffer) {
		return ""
	}
	return name
}

// learnTypes asks about the named types among the kernels' parameters, if there are any, by building
// the unit once more with a kernel that describes them. Devices can differ, so it needs a single one.
func (p *Program) learnTypes(ctx context.Context, unit *source.Unit, flags string) error {
	if len(p.devices) != 1 || !unit.Open && !declaresType.MatchString(unit.Text) {
		return nil
	}
	names, err := p.typeNames()
	if err != nil || len(names) == 0 {
		return err
	}
	q, err := p.context.serviceQueue()
	if err != nil {
		return err
	}
	builtins := builtinTypes(p.devices[0])
	var questions []string
	for _, name := range names {
		var index strings.Builder
		for i, builtin := range builtins {
			// The size sees through "#define double float".
			fmt.Fprintf(&index, "__builtin_types_compatible_p(%s, %s) && sizeof(%[1]s) == %[3]d ? %d : ",
				name, builtin, parseVectorType(builtin).size(), i)
		}
		questions = append(questions, "sizeof("+name+")", fmt.Sprint(index.String(), len(builtins)))
	}
	answers, err := q.evaluate(ctx, questions, func(code string) (*Program, error) {
		return p.context.buildUnit(ctx, &source.Unit{Text: unit.Text + code, Open: unit.Open}, strings.TrimSpace(flags+" -w"))
	})
	if is(err, ErrBuildProgramFailure) {
		return nil // a type is incomplete, or the compiler lacks the built-in function
	} else if err != nil {
		return err
	}
	p.types = map[string]namedType{}
	for i, name := range names {
		t := namedType{size: int(answers[2*i])}
		if index := answers[2*i+1]; index < uint64(len(builtins)) {
			t.builtin = parseVectorType(builtins[index])
		}
		p.types[name] = t
	}
	return nil
}

func (p *Program) typeNames() ([]string, error) {
	kernels, err := p.createKernels()
	names := map[string]bool{}
	for _, k := range kernels {
		for i := range k.params {
			names[k.params[i].typeName()] = true
		}
		k.Release()
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names)), err
}

// builtinTypes names the scalars and vectors that every kernel on the device may mention.
func builtinTypes(d *Device) (names []string) {
	for _, scalar := range slices.Sorted(maps.Keys(scalars)) {
		if scalar == "half" || scalar == "double" && d.DoubleFPConfig() == 0 {
			continue
		}
		for _, width := range []string{"", "2", "3", "4", "8", "16"} {
			names = append(names, scalar+width)
		}
	}
	return names
}

// holds reports whether the parameter's scalars are of this kind. Behind a name the sign does not
// count, since the compiler chooses that of an enum.
func (p *param) holds(scalar reflect.Kind) bool {
	signed := func(k reflect.Kind) reflect.Kind {
		if p.size != 0 && k >= reflect.Uint8 && k <= reflect.Uint64 {
			return k - reflect.Uint8 + reflect.Int8
		}
		return k
	}
	return signed(scalar) == signed(p.element.scalar)
}
