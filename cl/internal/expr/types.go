package expr

import (
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// cTypes are the types that an expression can name, besides T.
var cTypes = map[string]dtype.Type{
	"bool": dtype.Bool,
	"char": dtype.Int8, "uchar": dtype.Uint8,
	"short": dtype.Int16, "ushort": dtype.Uint16,
	"int": dtype.Int32, "uint": dtype.Uint32,
	"long": dtype.Int64, "ulong": dtype.Uint64,
	"long long": longLong,
	"float":     dtype.Float32, "double": dtype.Float64,
}

func isTypeName(name string) bool { return name == "T" || cTypes[name] != dtype.None }

// typeNamedBy gives the one word for a type that C lets one spell in several, or "" if there is no
// such type. The words are sorted.
func typeNamedBy(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	switch strings.Join(words, " ") {
	case "int short":
		return "short"
	case "int long":
		return "long"
	case "long long", "int long long":
		return "long long"
	}
	return ""
}

// computedAs is the type that a stored value has inside an expression.
func computedAs(t dtype.Type) dtype.Type {
	if t == dtype.Float16 {
		return dtype.Float32
	}
	return t
}

// promoted applies C's integer promotions.
func promoted(t dtype.Type) dtype.Type {
	if !isWide(t) && t.Size() < dtype.Int32.Size() {
		return dtype.Int32
	}
	return t
}

// commonType applies C's usual arithmetic conversions.
func commonType(nodes ...*node) dtype.Type {
	common := dtype.Int32
	for _, n := range nodes {
		if conversionRank[n.t] > conversionRank[common] {
			common = n.t
		}
	}
	return common
}

// conversionRank orders the types from int up. Two operands meet in the higher of their types.
var conversionRank = map[dtype.Type]int{
	dtype.Int32: 1, dtype.Uint32: 2, dtype.Int64: 3, dtype.Uint64: 4,
	longLong: 5, ulongLong: 6, dtype.Float32: 7, dtype.Float64: 8,
}

func bitsIn(t dtype.Type) int { return 8 * t.Size() }

// greatestOf is the greatest value of an integer type.
func greatestOf(t dtype.Type) uint64 {
	ones := ^uint64(0) >> (64 - bitsIn(t))
	if t.IsSigned() {
		return ones >> 1
	}
	return ones
}
