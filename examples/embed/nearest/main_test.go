package main

import (
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/examples/embed/internal/tiny"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestASentenceIsNearestToItself(t *testing.T) {
	var out strings.Builder
	check.OK(t, run(t.Context(), &out, tiny.Write(t), sentences[3]))
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	check.Equal(t, len(lines), 1+len(sentences))
	check.Equal(t, lines[1], "  1.00  "+sentences[3])
}
