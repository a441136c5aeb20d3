package conform

import (
	_ "embed"
	"flag"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

var (
	tier   = flag.Int("tier", 1, "the last tier to run, from 1 to 3; each compiles for much longer than the one before")
	forced = flag.Bool("forced", false, "also run tier 1 under the other strategies that a GPU may pick")
	part   = flag.Int("part", 0, "which of the parts to run, from 0")
	parts  = flag.Int("parts", 1, "into how many parts to deal the cases, for as many processes")
	seed   = flag.Uint64("seed", 1, "the seed of the shapes, views and values")
)

// The tests share a suite, because compiling takes most of their time.
var shared = sync.OnceValue(func() *Suite { return check.Must(New(check.Must(cl.Open()).Context())) })

func settings() Settings { return Settings{Seed: *seed, Short: testing.Short()} }

// Each family is a test of its own, so that they can run in separate processes.

func TestViews(t *testing.T)       { runFamily(t, "views") }
func TestMaking(t *testing.T)      { runFamily(t, "making") }
func TestElementwise(t *testing.T) { runFamily(t, "elementwise") }
func TestFunctions(t *testing.T)   { runFamily(t, "functions") }
func TestJoining(t *testing.T)     { runFamily(t, "joining") }
func TestIndexing(t *testing.T)    { runFamily(t, "indexing") }
func TestReducing(t *testing.T)    { runFamily(t, "reducing") }
func TestOrdering(t *testing.T)    { runFamily(t, "ordering") }
func TestGrouping(t *testing.T)    { runFamily(t, "grouping") }
func TestStatistics(t *testing.T)  { runFamily(t, "statistics") }
func TestProducts(t *testing.T)    { runFamily(t, "products") }
func TestFinishing(t *testing.T)   { runFamily(t, "finishing") }
func TestNetworks(t *testing.T)    { runFamily(t, "networks") }
func TestTransforms(t *testing.T)  { runFamily(t, "transforms") }
func TestConvolution(t *testing.T) { runFamily(t, "convolution") }
func TestSparse(t *testing.T)      { runFamily(t, "sparse") }
func TestAccuracy(t *testing.T)    { runFamily(t, "accuracy") }

func TestEveryFamilyHasATest(t *testing.T) {
	for _, c := range allCases() {
		if !strings.Contains(thisFile, fmt.Sprintf("runFamily(t, %q)", c.Family)) {
			t.Fatalf("no test runs the family %q", c.Family)
		}
	}
}

//go:embed conform_test.go
var thisFile string

// partOf keeps the cases of a family together that share their type and their form of kernel, and so
// most of their programs.
func partOf(c Case) int {
	form := slices.Index(kernelForms, c.Strategy)
	return int(crc32.ChecksumIEEE(fmt.Append(nil, c.Family, c.Type, form)) % uint32(*parts))
}

func runFamily(t *testing.T, family string) {
	cases := slices.DeleteFunc(shared().Cases(), func(c Case) bool {
		onGPUs := c.Tier == 2 && c.Type == "float32" && c.Strategy != Default && c.Strategy != engine.Serial
		return c.Family != family || !(c.Tier <= *tier || *forced && onGPUs)
	})
	if len(cases) == 0 {
		t.Fatalf("the family %q has no cases", family)
	}
	for _, c := range cases {
		if partOf(c) != *part {
			continue
		}
		t.Run(c.Name(), func(t *testing.T) {
			switch result := shared().Run(t.Context(), c, settings()); {
			case result.Failure != "":
				t.Errorf("%s\nTo run it again: go test ./cl/internal/conform -run '^%s$' -short=%t -tier 3 -seed %d",
					result.Failure, t.Name(), testing.Short(), *seed)
			case result.Skipped != "":
				t.Skip(result.Skipped)
			}
		})
	}
	check.Equal(t, shared().engine.Stats().Bytes, 0)
}
