package cl

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/clgo-dev/clgo/cl/internal/bridge"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
	"github.com/clgo-dev/clgo/cl/internal/source"
)

// A paramType is what is known of a kernel's parameter.
type paramType struct {
	info  ArgInfo // zero without argument info
	class paramClass
	image MemObjectType // the kind of image, if it is known

	// These describe the value, or what the parameter points to.
	element   vectorType // the built-in type that it is, stands for or is an array of, if any
	half      bool       // whether that is half, and not ushort
	size      int        // if it is known and more than the element says: of a struct, array or typedef
	unnamed   string     // the name that the compiler must be asked about, if it has not answered
	alignment func() int // zero if it is unknown
}

var (
	qualifiers = regexp.MustCompile(`\b(__)?(global|local|constant|private|const|volatile|restrict)\b|` +
		`__attribute__\(\(address_space\(\d+\)\)\)|\(\s*\*\s*\)`)
	arrayLength = regexp.MustCompile(`\[(\d{1,9})\]`)
	plainName   = regexp.MustCompile(`^((struct|union|enum) )?\w+$`)
)

// splitTypeName reads a name such as "__global float[2][3]*" as "float" and 6. The length is zero
// if there is no array.
func splitTypeName(typeName string) (name string, length int) {
	name = qualifiers.ReplaceAllString(strings.TrimSuffix(typeName, "*"), "")
	for _, m := range arrayLength.FindAllStringSubmatch(name, -1) {
		n, _ := strconv.Atoi(m[1])
		length = max(length, 1) * n
	}
	return strings.Join(strings.Fields(arrayLength.ReplaceAllString(name, "")), " "), length
}

// standsFor is the scalar behind a type that OpenCL C names itself, or else name.
func (d *Device) standsFor(name string) string {
	word := "int"
	switch base := strings.TrimPrefix(name, "atomic_"); base {
	case "bool":
		return "uchar"
	case "size_t", "uintptr_t", "ptrdiff_t", "intptr_t":
		if d.AddressBits() == 64 {
			word = "long"
		}
		if base == "size_t" || base == "uintptr_t" {
			return "u" + word
		}
		return word
	case "int", "uint", "long", "ulong", "float", "double":
		return base
	}
	if name == "atomic_flag" {
		return word
	}
	return name
}

// resolve works out the value's or pointee's type from its name, and from what Build has learnt.
func (p *param) resolve(k *Kernel) {
	name, length := splitTypeName(p.info.TypeName)
	builtin := k.context.devices[0].standsFor(name)
	p.element = parseVectorType(builtin)
	t := namedType{Size: p.element.size(), Alignment: p.element.size()}
	askable := plainName.MatchString(name) && name != "void" && (p.class == takesValue || p.class == takesBuffer)
	if !p.element.known() && askable {
		var known bool
		if t, known = k.program.notesOrNone().Types[name]; !known {
			p.unnamed = name
		}
		builtin = k.context.devices[0].standsFor(t.Builtin)
		p.element = parseVectorType(builtin)
	}
	if builtin != name || length != 0 {
		p.size = t.Size * max(length, 1)
	}
	if builtin == "sampler_t" && p.class == takesValue {
		p.class, p.size = takesSampler, 0
	}
	p.half = strings.HasPrefix(builtin, "half")
	p.alignment = func() int { return t.Alignment }
	if p.unnamed != "" && p.class == takesBuffer && k.program != nil && k.program.notes == nil {
		p.alignment = k.program.askAlignmentLater(name)
	}
}

// askAlignmentLater is for a program that Build did not make. It needs p locked. Asking compiles, so
// it waits for a launch that needs the answer, which few do.
func (p *Program) askAlignmentLater(name string) func() int {
	c, text, flags := p.context, "", ""
	if p.origin == ProgramFromSource {
		text = p.info(opencl.CL_PROGRAM_SOURCE).string().orZero()
		flags = p.buildInfo(p.built[0], opencl.CL_PROGRAM_BUILD_OPTIONS).string().orZero()
	}
	return sync.OnceValue(func() int {
		if text == "" {
			return 0
		}
		types, _ := c.askAboutTypes(context.Background(), &source.Unit{Text: text}, flags, []string{name})
		return types[name].Alignment
	})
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

// pointsTo reports whether a buffer or SVM block has elements that the parameter may point to.
func (p *param) pointsTo(a *argType) bool {
	switch {
	case !p.element.known():
		return p.size == 0 || a.size == p.size || a.element.known() // numbers may make up a struct
	case !a.element.known():
		return a.size == p.size && (a.scalar == reflect.Invalid || p.holds(a.scalar))
	}
	sameWidth := a.element.width == p.element.width && !a.packed3
	return p.holds(a.element.scalar) && (sameWidth || a.element.width == 1 || p.element.width == 1)
}

func init() {
	bridge.ParamType = func(kernel any, index int) (t bridge.Type) {
		if p := &kernel.(*Kernel).params[index]; p.class == takesSampler {
			t.Sampler = true
		} else if p.element.known() {
			t.Scalar, t.Width = fmt.Sprint(p.element.scalar), p.element.width
		}
		t.Name, _ = splitTypeName(kernel.(*Kernel).params[index].info.TypeName)
		return t
	}
}
