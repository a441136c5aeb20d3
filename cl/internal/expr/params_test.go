package expr

import (
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestParametersHaveTheFunctionsTypeUnlessTheyNameOne(t *testing.T) {
	got, err := ParseParams(" int32 key,byte\tb , Bool m, float16 h, v, int32, T", dtype.Float32)
	check.OK(t, err)
	check.Equal(t, got, []Param{
		{"key", dtype.Int32, true},
		{"b", dtype.Uint8, true},
		{"m", dtype.Bool, true},
		{"h", dtype.Float16, true},
		{"v", dtype.Float32, false},
		{"int32", dtype.Float32, false},
		{"T", dtype.Float32, false},
	})
}

func TestBadParametersAreExplained(t *testing.T) {
	const sixteen = "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p"
	check.OK(t, check.Err(ParseParams(sixteen, dtype.Int32)))
	for text, want := range map[string][]string{
		"":               {"number 1 is missing"},
		"a,":             {"number 2 is missing"},
		"a, int8 a":      {`"a" is there twice`},
		"_a":             {`"_a" is not a letter`},
		"int32 *p":       {`"*p" is not a letter`},
		sixteen + ",q":   {`"q" is one too many`},
		"key int32":      {`parameter "key int32"`, `write "int32 key"`},
		"int key":        {`write "int32 key"`, goTypeNames},
		"float x":        {`write "float32 x"`},
		"T x":            {"write the name alone"},
		"complex64 z":    {`parameter "complex64 z"`, goTypeNames},
		"int32 a int8 b": {"commas between parameters"},
	} {
		check.Fails(t, check.Err(ParseParams(text, dtype.Int32)), nil, append(want, "distinct names")...)
	}
}
