package cl

import (
	"fmt"
	"strings"
)

// flagNames formats a bit field from the lowest bit up, given each bit's name in that order.
func flagNames[T integer](value T, names string) string {
	var set []string
	for bit, name := range strings.Fields(names) {
		if value&(1<<bit) != 0 && name != "_" {
			set = append(set, name)
			value &^= 1 << bit
		}
	}
	if value != 0 {
		set = append(set, fmt.Sprintf("%#x", uint64(value)))
	}
	return strings.Join(set, "|")
}

// enumName formats one of consecutive values, given their names from first on, or _ for a gap.
func enumName[T integer](value, first T, names string) string {
	if all := strings.Fields(names); value >= first && value-first < T(len(all)) && all[value-first] != "_" {
		return all[value-first]
	}
	return fmt.Sprintf("Unknown(%#x)", int64(value))
}
