package expr

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// These match a literal in lower case. The first group is its digits, and the second its suffix.
var (
	integerLiteral = regexp.MustCompile(`^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$`)
	decimalLiteral = regexp.MustCompile(`^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)(f?)$`)
	hexLiteral     = regexp.MustCompile(`^(0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)p[+-]?\d+)(f?)$`)
)

func (c *checker) literal(t token) (*node, *mistake) {
	text := strings.ToLower(t.text)
	if parts := integerLiteral.FindStringSubmatch(text); parts != nil {
		return parseInteger(t, parts[1], parts[2])
	}
	if parts := decimalLiteral.FindStringSubmatch(text); parts != nil {
		return c.parseFloat(parts[1], parts[2] == "f" || c.t == dtype.Float32), nil
	}
	if parts := hexLiteral.FindStringSubmatch(text); parts != nil {
		return c.parseFloat(parts[1], parts[2] == "f"), nil
	}
	return nil, mistakeAt(t, "cannot have %v, which is no number; write one like 12, 12u, 12L, 0x1F, 017, 1.5, 1.5f or 1e-3", t)
}

// parseInteger gives a literal the first type that holds it, of those that C allows for its form.
func parseInteger(t token, digits, suffix string) (*node, *mistake) {
	exact, ok := new(big.Int).SetString(digits, 0)
	if !ok || exact.BitLen() > 128 {
		return nil, mistakeAt(t, "the integer %v does not fit 128 bits; write it as a float", t)
	}
	unsigned := strings.Contains(suffix, "u")
	if !exact.IsUint64() {
		return hugeInteger(exact, unsigned), nil
	}
	value := exact.Uint64()
	long := strings.Contains(suffix, "l")
	decimal := digits[0] != '0'
	wide := strings.Contains(suffix, "ll")
	switch {
	case wide && unsigned:
		return convert(integer(dtype.Uint64, value), ulongLong), nil
	case wide, decimal && !unsigned && value > greatestOf(dtype.Int64):
		return convert(integer(dtype.Uint64, value), longLong), nil
	case !long && !unsigned && value <= greatestOf(dtype.Int32):
		return integer(dtype.Int32, value), nil
	case !long && (unsigned || !decimal) && value <= greatestOf(dtype.Uint32):
		return integer(dtype.Uint32, value), nil
	case !unsigned && value <= greatestOf(dtype.Int64):
		return integer(dtype.Int64, value), nil
	}
	return integer(dtype.Uint64, value), nil
}

// hugeInteger makes a wide literal of 65 to 128 bits from its two halves.
func hugeInteger(value *big.Int, unsigned bool) *node {
	t := longLong
	if unsigned || value.BitLen() == 128 {
		t = ulongLong
	}
	high, low := new(big.Int).DivMod(value, new(big.Int).Lsh(big.NewInt(1), 64), new(big.Int))
	shifted := binary("<<", t, integer(dtype.Uint64, high.Uint64()), integer(dtype.Int32, 64))
	return binary("|", t, shifted, integer(dtype.Uint64, low.Uint64()))
}

// parseFloat reads digits that are known to be a float. As in C, one that is too large is infinite,
// which is what strconv returns beside its error.
func (c *checker) parseFloat(digits string, single bool) *node {
	if single {
		value, _ := strconv.ParseFloat(digits, 32)
		return float(dtype.Float32, value)
	}
	value, _ := strconv.ParseFloat(digits, 64)
	return float(c.widestFloat(), value)
}

// widestFloat is the type of what C makes a double.
func (c *checker) widestFloat() dtype.Type {
	if c.hasFloat64 {
		return dtype.Float64
	}
	return dtype.Float32
}

// defaultFloat is the type of a literal such as 1.5.
func (c *checker) defaultFloat() dtype.Type {
	if c.t == dtype.Float32 {
		return dtype.Float32
	}
	return c.widestFloat()
}
