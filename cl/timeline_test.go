package cl

import (
	"fmt"
	"slices"
	"testing"
)

func TestOverlappingCommandsGetTracksOfTheirOwn(t *testing.T) {
	names, got := map[int]string{}, []string{}
	for _, e := range traceEvents([]timedCommand{
		{"late", 7, 9000, 9500}, {"a", 7, 1000, 5000}, {"other", 8, 1500, 2000}, {"b", 7, 2000, 7000}, {"inside", 7, 3000, 4000}, {"c", 7, 5000, 6000},
	}) {
		if e.Phase == "M" {
			names[e.Thread] = e.Args["name"]
		} else {
			got = append(got, fmt.Sprintf("%s %v+%v on %s", e.Name, e.Start, e.Duration, names[e.Thread]))
		}
	}
	want := []string{
		"a 0+4 on queue 1", "other 0.5+0.5 on queue 2", "b 1+5 on queue 1 (2)", "inside 2+1 on queue 1 (3)", "c 4+1 on queue 1", "late 8+0.5 on queue 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
