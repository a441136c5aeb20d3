package expr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// MaxParams is the most parameters that an expression can have.
const MaxParams = 16

// A Param is a name that an expression can use. It hides a built-in of the same name.
type Param struct {
	Name  string
	Type  dtype.Type // the function's type, unless Typed
	Typed bool       // whether the text named a type
}

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

const goTypeNames = "bool, int8, uint8, byte, int16, uint16, int32, uint32, int64, uint64, float16, float32 or float64"

var goTypes = map[string]dtype.Type{
	"bool": dtype.Bool, "Bool": dtype.Bool,
	"int8": dtype.Int8, "uint8": dtype.Uint8, "byte": dtype.Uint8,
	"int16": dtype.Int16, "uint16": dtype.Uint16,
	"int32": dtype.Int32, "uint32": dtype.Uint32,
	"int64": dtype.Int64, "uint64": dtype.Uint64,
	"float16": dtype.Float16, "float32": dtype.Float32, "float64": dtype.Float64,
}

// ParseParams reads a list such as "a, x, y" or "int32 key, int32 want, v". A parameter that names
// no type has type t.
func ParseParams(text string, t dtype.Type) ([]Param, error) {
	badNames := func(format string, args ...any) error {
		reason := fmt.Sprintf(format, args...)
		return fmt.Errorf("the parameters %s are not 1 to %d distinct names: %s", quote(text), MaxParams, reason)
	}
	var params []Param
	for part := range strings.SplitSeq(text, ",") {
		words := strings.Fields(part)
		if len(words) == 0 {
			return nil, badNames("name number %d is missing", len(params)+1)
		}
		p := Param{Name: words[len(words)-1], Type: t, Typed: len(words) > 1}
		if p.Typed {
			p.Type = goTypes[words[0]]
			if p.Type == dtype.None || len(words) > 2 {
				return nil, badNames("parameter %s has no known type; %s; a type is %s",
					quote(strings.Join(words, " ")), adviseOnType(words), goTypeNames)
			}
		}
		switch {
		case !identifier.MatchString(p.Name):
			return nil, badNames("%s is not a letter followed by letters, digits and underscores", quote(p.Name))
		case indexOf(params, p.Name) >= 0:
			return nil, badNames("%s is there twice", quote(p.Name))
		case len(params) == MaxParams:
			return nil, badNames("%s is one too many", quote(p.Name))
		}
		params = append(params, p)
	}
	return params, nil
}

// adviseOnType guesses what was meant by a parameter of several words that are not a type and a name.
func adviseOnType(words []string) string {
	first, last := words[0], words[len(words)-1]
	switch {
	case len(words) > 2:
		return "write one type and one name, with commas between parameters"
	case goTypes[last] != dtype.None:
		return "the type comes first, so write " + quote(last+" "+first)
	case cTypes[first] != dtype.None:
		return "types have Go's names and a size, so write " + quote(cTypes[first].String()+" "+last)
	case first == "T":
		return "for the function's own type, write the name alone"
	}
	return "write the type before the name, with commas between parameters"
}

// indexOf finds the parameter of that name, or returns -1.
func indexOf(params []Param, name string) int {
	return slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
}
