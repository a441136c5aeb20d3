package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"strings"
	"unicode"

	"github.com/clgo-dev/clgo/cl"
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

func paramsOf(k *cl.Kernel, types pairs) (params [][2]string, err error) {
	count, err := k.NumArgs()
	taken := names{"k": true, "q": true, "r": true} // the method's own
	for i := 0; i < count && err == nil; i++ {
		info, infoErr := k.ArgInfo(i)
		if errors.Is(infoErr, cl.ErrKernelArgInfoNotAvailable) {
			return nil, errors.New("this driver does not reveal the parameters; set CLGO_DEVICE to another, such as PoCL")
		}
		goType, typeErr := goTypeOf(info, types)
		params, err = append(params, [2]string{taken.claim(strings.ReplaceAll(info.Name, "$", "_")), goType}), cmp.Or(infoErr, typeErr)
	}
	return params, err
}

var (
	builtinType = regexp.MustCompile(`^(?:signed )?(u|unsigned )?(char|short|int|long|half|float|double)(2|3|4|8|16)?$`)
	goScalars   = map[string]string{
		"char": "int8", "short": "int16", "int": "int32", "long": "int64", "half": "uint16", "float": "float32", "double": "float64",
	}
)

func goTypeOf(info cl.ArgInfo, types pairs) (string, error) {
	name := strings.TrimSpace(strings.TrimSuffix(info.TypeName, "*"))
	switch {
	case info.Pipe || info.Access != cl.ArgAccessNone || name == "void" && info.Address != cl.AddressLocal:
		return "*cl.MemObject", nil
	case info.Address == cl.AddressLocal:
		return "cl.LocalBuffer", nil
	case name == "sampler_t":
		return "*cl.Sampler", nil
	case name == "queue_t":
		return "*cl.CommandQueue", nil
	}
	element := ""
	if m := builtinType.FindStringSubmatch(name); m != nil {
		if element = goScalars[m[2]]; m[1] != "" {
			element = "u" + element
		}
		if m[3] != "" {
			element = fmt.Sprintf("cl.Vec%s[%s]", m[3], element)
		}
	}
	name = strings.TrimPrefix(name, "struct ")
	for _, pair := range types {
		if strings.TrimPrefix(pair[0], "struct ") == name && token.IsIdentifier(pair[1]) {
			element = pair[1]
		}
	}
	switch {
	case element == "":
		return "", fmt.Errorf("parameter %s: Go has no type for %s; declare one with the same layout "+
			"(cl.CheckLayout tests that), and pass -map '%[2]s=YourType'", info.Name, name)
	case info.Address != cl.AddressPrivate:
		return "*cl.Buffer[" + element + "]", nil
	}
	return element, nil
}
