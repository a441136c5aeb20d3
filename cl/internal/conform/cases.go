package conform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// Default is the strategy of a case that leaves the choice to the engine.
const Default = "default"

// kernelForms are the strategies that all operations have.
var kernelForms = []string{engine.Groups, engine.Serial}

// The strategies that only some operations have.
var (
	lookBack        = []string{"look-back"}
	tensorCores     = []string{"wgmma", "tensor cores"}
	sortMethods     = []string{"merging", "look-back"}
	sortingOrTables = []string{"sorting", "tables"}
)

// isSpecial reports whether a strategy is one that only some operations have.
func isSpecial(strategy string) bool {
	return strategy != Default && !slices.Contains(kernelForms, strategy)
}

// A Case is one operation, in one element type, under one strategy.
type Case struct {
	Family, Operation, Type, Strategy string

	// Tier 1 has every operation once, in float32 and by the device's own strategies. Tier 2 has those
	// under the other strategies, a few operations in every type, and a few variants. Tier 3 has the rest.
	Tier int

	needsFloat64 bool
	races        bool
	run          func(*trial)
}

// Name is "operation/type/strategy", with no spaces.
func (c Case) Name() string {
	return c.Operation + "/" + c.Type + "/" + strings.ReplaceAll(c.Strategy, " ", "-")
}

// An entry is a line in a family's list of checks.
type entry struct {
	name         string
	run          func(*trial)
	tier         int      // in float32, by the device's own strategies
	everyType    bool     // the other types are in tier 2, and not 3
	strategies   []string // besides those that all operations have
	needsFloat64 bool     // whatever the case's own type is
	races        bool     // work-items write to one place, as the operation allows
}

func (e entry) tierIn(elementType, strategy string) int {
	isFloat32 := elementType == "float32"
	switch {
	case isFloat32 && strategy == Default:
		return e.tier
	case isFloat32 && e.tier == 1:
		return 2
	case e.everyType && !slices.Contains(kernelForms, strategy):
		return 2
	}
	return 3
}

// family makes the cases of a list of checks in type T.
func family[T array.Value](name string, checks []entry) []Case {
	var cases []Case
	element := typeOf[T]()
	for _, e := range checks {
		for _, strategy := range slices.Concat([]string{Default}, e.strategies, kernelForms) {
			cases = append(cases, Case{
				Family:       name,
				Operation:    e.name,
				Type:         element.name,
				Strategy:     strategy,
				Tier:         e.tierIn(element.name, strategy),
				needsFloat64: e.needsFloat64 || element.needsFloat64,
				races:        e.races,
				run:          e.run,
			})
		}
	}
	return cases
}

func valueCases[T array.Value]() []Case {
	return slices.Concat(
		family[T]("views", viewChecks[T]()),
		family[T]("making", makingChecks[T]()),
		family[T]("elementwise", elementwiseChecks[T]()),
		family[T]("joining", joiningChecks[T]()),
		family[T]("indexing", indexingChecks[T]()),
		family[T]("statistics", truthChecks[T]()),
	)
}

func numberCases[T array.Number]() []Case {
	return slices.Concat(
		valueCases[T](),
		family[T]("making", sequenceChecks[T]()),
		family[T]("functions", functionChecks[T]()),
		family[T]("reducing", reducingChecks[T]()),
		family[T]("ordering", orderingChecks[T]()),
		family[T]("grouping", groupingChecks[T]()),
	)
}

// S is the type in which a product of T is summed.
func floatCases[S float32 | float64, T array.Float]() []Case {
	return slices.Concat(
		family[T]("statistics", momentChecks[T]()),
		family[T]("products", productChecks[T]()),
		family[T]("finishing", finishingChecks[S, T]()),
		family[T]("networks", networkChecks[T]()),
	)
}

// C is the complex type of T's precision.
func realCases[C complex64 | complex128, T float32 | float64]() []Case {
	return slices.Concat(
		family[T]("making", normalChecks[T]()),
		family[T]("functions", mathChecks[T]()),
		family[T]("statistics", quantileChecks[T]()),
		family[T]("transforms", transformChecks[C, T]()),
		family[T]("convolution", convolutionChecks[T]()),
		family[T]("sparse", sparseChecks[T]()),
	)
}

func allCases() []Case {
	return slices.Concat(
		numberCases[float32](), floatCases[float32, float32](), realCases[complex64, float32](),
		family[float32]("views", launchChecks),
		family[float32]("accuracy", accuracyChecks),
		numberCases[int32](),
		valueCases[float16.Float16](), floatCases[float32, float16.Float16](),
		numberCases[float64](), floatCases[float64, float64](), realCases[complex128, float64](),
		numberCases[int64](),
		valueCases[uint8](),
		valueCases[array.Bool](),
		valueCases[complex64](),
		numberCases[uint32](),
		numberCases[uint64](),
		valueCases[int8](),
		valueCases[int16](),
		valueCases[uint16](),
		valueCases[complex128](),
	)
}

// Cases lists the cases by tier. Within a tier, those that force a form of kernel come last, because
// the device never runs them unasked. Cases that would force the device's own form are left out.
func (s *Suite) Cases() []Case {
	own := ""
	switch target := engine.TargetOf(s.context.Devices()[0]); {
	case target.Serial:
		own = engine.Serial
	case target.NVIDIA == 0:
		own = engine.Groups
	}
	cases := slices.DeleteFunc(allCases(), func(c Case) bool { return c.Strategy == own })
	form := func(c Case) int { return slices.Index(kernelForms, c.Strategy) }
	slices.SortStableFunc(cases, func(a, b Case) int { return cmp.Or(a.Tier-b.Tier, form(a)-form(b)) })
	return cases
}
