package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/bridge"
)

// names hands out Go identifiers that are neither keywords nor taken.
type names map[string]bool

func (taken names) claim(name string) string {
	for taken[name] || token.IsKeyword(name) || name == "_" {
		name += "_"
	}
	taken[name] = true
	return name
}

// exported turns "blur_rows" or "blur-rows" into "BlurRows".
func exported(name string) string {
	var out []rune
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes := []rune(word)
		out = append(append(out, unicode.ToUpper(runes[0])), runes[1:]...)
	}
	if len(out) == 0 || !unicode.IsUpper(out[0]) {
		return "X" + string(out)
	}
	return string(out)
}

// A typeMapper finds the Go types of parameters, and notes what -map has too little or too much of.
type typeMapper struct {
	given    map[string]string // Go types, by the name in OpenCL C
	used     map[string]bool
	unmapped map[string]string // for each type that Go lacks, where it first appears
}

var typeKeyword = regexp.MustCompile(`^(struct|union|enum) +`)

func withoutKeyword(name string) string {
	return typeKeyword.ReplaceAllString(strings.TrimSpace(name), "")
}

func newTypeMapper(types pairs) (*typeMapper, error) {
	m := &typeMapper{map[string]string{}, map[string]bool{}, map[string]string{}}
	for _, pair := range types {
		if !token.IsIdentifier(pair[1]) {
			return nil, fmt.Errorf("%w: -map %s needs =GOTYPE, the name of a type in the package", errUsage, pair[0])
		}
		m.given[withoutKeyword(pair[0])] = pair[1]
	}
	return m, nil
}

func (m *typeMapper) paramsOf(k *cl.Kernel) (params [][2]string, err error) {
	count, err := k.NumArgs()
	if err != nil {
		return nil, err
	}
	taken := names{"k": true, "q": true, "r": true} // the method's own
	for i := range count {
		info, err := k.ArgInfo(i)
		if errors.Is(err, cl.ErrKernelArgInfoNotAvailable) {
			return nil, errors.New("this driver does not reveal the parameters; set CLGO_DEVICE to another, such as PoCL")
		} else if err != nil {
			return nil, err
		}
		goType := m.goTypeOf(k, info, bridge.ParamType(k, i))
		params = append(params, [2]string{taken.claim(strings.ReplaceAll(info.Name, "$", "_")), goType})
	}
	return params, nil
}

// goTypeOf gives a pointer to arrays a buffer of their elements, as it does a pointer to one.
func (m *typeMapper) goTypeOf(k *cl.Kernel, info cl.ArgInfo, t bridge.Type) string {
	name := withoutKeyword(t.Name)
	whole := withoutKeyword(strings.TrimSuffix(info.TypeName, "*")) // with the lengths of arrays
	m.used[name], m.used[whole] = true, true
	switch {
	case info.Address == cl.AddressLocal:
		return "cl.LocalBuffer"
	case info.Pipe || info.Access != cl.ArgAccessNone || name == "void":
		return "*cl.MemObject"
	case t.Sampler:
		return "*cl.Sampler"
	case name == "queue_t":
		return "*cl.CommandQueue"
	}
	element := t.Scalar
	if t.Width > 1 {
		element = fmt.Sprintf("cl.Vec%d[%s]", t.Width, t.Scalar)
	}
	element = cmp.Or(m.given[whole], m.given[name], element)
	if element == "" && m.unmapped[name] == "" {
		m.unmapped[name] = fmt.Sprintf("kernel %s: parameter %s", k.Name(), info.Name)
	}
	if info.Address != cl.AddressPrivate {
		return "*cl.Buffer[" + element + "]"
	}
	return element
}

// verdict names every type that lacks a -map, and every -map that no parameter needs.
func (m *typeMapper) verdict() error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(m.unmapped)) {
		problems = append(problems, fmt.Errorf("%s: Go has no type for %s; pass -map '%[2]s=YourType'", m.unmapped[name], name))
	}
	if problems != nil {
		problems = append(problems, errors.New("declare each with the same layout, which cl.CheckLayout tests"))
	}
	for _, name := range slices.Sorted(maps.Keys(m.given)) {
		if !m.used[name] {
			problems = append(problems, fmt.Errorf("-map %s=%s is not used: no parameter has the type %[1]s", name, m.given[name]))
		}
	}
	return errors.Join(problems...)
}
