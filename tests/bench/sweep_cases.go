package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/array"
)

type (
	scope  = *array.Scope
	matrix = *array.Array[float32]
)

// The peers' results are dense, as clgo's are. Where they take a size or an edge for granted that
// clgo does not, as histc does, they still get their fastest function.

func sweepCases() []sweepCase {
	return slices.Concat(mapCases(), moveCases(), reduceCases(), orderCases(), indexCases(), groupCases())
}

// operation is a case that has yet to get its inputs.
func operation(name, torch, numpy string, ours func(scope, operands) result) sweepCase {
	return sweepCase{name: name, torch: torch, numpy: numpy, ours: ours}
}

// unary is an operation of one array of float32.
func unary(name, torch, numpy string, ours func(scope, matrix) result) sweepCase {
	return operation(name, torch, numpy, func(s scope, in operands) result { return ours(s, in.floats(0)) })
}

func (c sweepCase) on(inputs ...input) sweepCase {
	var shapes []string
	for _, in := range inputs {
		shapes = append(shapes, shapeName(in.Shape))
	}
	c.name += " of " + strings.Join(slices.Compact(shapes), " and ")
	c.inputs = inputs
	return c
}

// onEach is the operation for an array of float32 of each shape.
func (c sweepCase) onEach(shapes ...[]int) (cases []sweepCase) {
	for _, shape := range shapes {
		cases = append(cases, c.on(floats(shape...)))
	}
	return cases
}

func of(shape ...int) []int { return shape }

func expression(params, text, torch, numpy string) sweepCase {
	f := array.Define[float32](params, text)
	return operation(text, torch, numpy, func(s scope, in operands) result {
		if len(in) == 1 {
			return f.Map(s, in[0])
		}
		return f.Map(s, in[0], in[1])
	})
}

func sum[T array.Value](name string) sweepCase {
	return operation(name, "a + b", "", func(s scope, in operands) result { return array.Add(s, in[0].(*array.Array[T]), in[1]) })
}

func mapCases() []sweepCase {
	add, sine := sum[float32]("Add"), expression("x, y", "2*x + sin(y)", "2*a + lib.sin(b)", "")
	long, halves := floats(1<<24), floats(1<<25).as("float16", 1)
	return []sweepCase{
		add.on(floats(1<<12), floats(1<<12)),
		add.on(floats(1<<18), floats(1<<18)),
		add.on(floats(32768, 1024), floats(32768, 1024)),
		add.on(floats(32768, 1024), floats(1024)),
		add.on(floats(32768, 1024), floats(32768, 1)),
		add.on(floats(1<<22, 3), floats(3)),
		add.on(floats(16001, 1001), floats(1001)),
		add.on(floats(64, 64, 56, 56), floats(64, 1, 1)),
		add.on(floats(64, 384), floats(384)),
		add.on(floats(4096, 1), floats(4096)),
		sum[float16.Float16]("Add float16").on(halves, halves),
		sum[float64]("Add float64").on(long.as("float64", 1), long.as("float64", 1)),
		sine.on(floats(1<<16), floats(1<<16)),
		sine.on(long, long),
		expression("x", "erf(x)", "lib.erf(a)", "special.erf(a)").on(long),
		expression("x", "log(x)", "lib.log(a)", "").on(long),
		expression("x", "tanh(x)", "lib.tanh(a)", "").on(long),
		expression("x", "1 / (1 + exp(-x))", "lib.sigmoid(a)", "1 / (1 + lib.exp(-a))").on(long),
		unary("x[1:] - x[:-1]", "a[1:] - a[:-1]", "", func(s scope, x matrix) result {
			return array.Sub(s, x.Rows(1, x.Len()), x.Rows(0, x.Len()-1))
		}).on(floats(1 << 25)),
		unary("x + x.T", "a + a.T", "", func(s scope, x matrix) result { return array.Add(s, x, x.T()) }).on(floats(4096, 4096)),
		operation("Where", "lib.where(a, b, 0)", "", func(s scope, in operands) result {
			return array.Where(s, in.mask(0), in.floats(1), 0)
		}).on(mask(1<<24), long),
		operation("Convert from uint8", "a.float()", "a.astype('f4')", func(s scope, in operands) result {
			return array.Convert[float32](s, in[0].(*array.Array[uint8]))
		}).on(floats(1<<25).as("uint8", 256)),
		unary("Convert to float16", "a.half()", "a.astype('f2')", func(s scope, x matrix) result {
			return array.Convert[float16.Float16](s, x)
		}).on(long),
		operation("Uniform of 2^24", "lib.rand(2**24, device='cuda')", "random.random(2**24, 'f4')", func(s scope, _ operands) result {
			return array.Uniform[float32](s, array.Seed{}, 1<<24)
		}),
		operation("Normal of 2^26", "lib.randn(2**26, device='cuda')", "random.standard_normal(2**26, 'f4')", func(s scope, _ operands) result {
			return array.Normal[float32](s, array.Seed{}, 1<<26)
		}),
	}
}

var copying = unary("Copy", "a.clone()", "a.copy()", func(s scope, x matrix) result { return array.Copy(s, x) })

func permuting[T array.Value](name string, axes ...int) sweepCase {
	list := strings.ReplaceAll(fmt.Sprint(axes), " ", ",")
	return operation(name, "a.permute("+list+").contiguous()", "a.transpose("+list+").copy()", func(s scope, in operands) result {
		return array.Copy(s, in[0].(*array.Array[T]).Permute(axes...))
	})
}

func moveCases() []sweepCase {
	transposes := permuting[float32]("Transpose", 1, 0).onEach(of(8192, 8192), of(1<<22, 3), of(3, 1<<22), of(4001, 3999), of(256, 256))
	return append(transposes,
		permuting[float32]("Permute 0 2 3 1", 0, 2, 3, 1).on(floats(64, 96, 56, 56)),
		permuting[float32]("Permute 0 2 1 3", 0, 2, 1, 3).on(floats(256, 128, 12, 64)),
		permuting[float32]("Permute 2 1 0", 2, 1, 0).on(floats(300, 200, 301)),
		permuting[uint8]("Permute uint8 0 3 1 2", 0, 3, 1, 2).on(floats(8, 1080, 1920, 3).as("uint8", 256)),
		unary("Copy of x[::2]", "a[::2].contiguous()", "a[::2].copy()", func(s scope, x matrix) result {
			return array.Copy(s, x.Step(0, 2))
		}).on(floats(1<<25)),
		unary("Flip", "a.flip(1)", "a[:, ::-1].copy()", func(s scope, x matrix) result {
			return array.Copy(s, x.Step(1, -1))
		}).on(floats(4096, 4096)),
		operation("Concat", "lib.cat((a, b), 1)", "lib.concat((a, b), 1)", func(s scope, in operands) result {
			return array.Concat(s, 1, in.floats(0), in.floats(1))
		}).on(floats(1<<16, 300), floats(1<<16, 84)),
		unary("Pad", "lib.nn.functional.pad(a, (2, 2, 2, 2))", "lib.pad(a, 2)", func(s scope, x matrix) result {
			return array.Pad(s, x, 2, 2, 0, array.AllAxes())
		}).on(floats(4096, 4096)),
	)
}

func reduceCases() []sweepCase {
	along := func(name, code string, op array.Op, opts ...array.OpOption) sweepCase {
		return unary(name, code, "", func(s scope, x matrix) result { return array.Reduce(s, op, x, opts...) })
	}
	argMax := func(name string, axis int) sweepCase {
		return unary(name, fmt.Sprintf("a.argmax(%d)", axis), "", func(s scope, x matrix) result { return array.ArgMax(s, x, array.Axis(axis)) })
	}
	histogram := func(bins int) sweepCase {
		edges := make([]float32, bins+1)
		for i := range edges {
			edges[i] = float32(i) / float32(bins)
		}
		torch, numpy := fmt.Sprintf("lib.histc(a, %d, 0, 1)", bins), fmt.Sprintf("lib.histogram(a, %d, (0, 1))", bins)
		return unary(fmt.Sprintf("Histogram in %d bins", bins), torch, numpy, func(s scope, x matrix) result { return array.Histogram(s, x, edges) })
	}
	return slices.Concat(
		along("Sum", "a.sum(-1)", array.OpSum).onEach(of(1<<12), of(1<<20), of(1<<26), of(1<<23, 3), of(1<<20, 33), of(1<<19, 64), of(32768, 1024)),
		along("Sum down", "a.sum(0)", array.OpSum, array.Axis(0)).onEach(of(1<<24, 3), of(32768, 1024), of(7, 1<<22), of(1000, 1001)),
		along("Sum over axes 0 2 3", "a.sum((0, 2, 3))", array.OpSum, array.Axes(0, 2, 3)).onEach(of(64, 96, 56, 56)),
		along("Max", "lib.amax(a, -1)", array.OpMax).onEach(of(50000, 777)),
		argMax("ArgMax", -1).onEach(of(1<<24), of(1<<19, 64), of(1024, 32000), of(1<<21, 10)),
		argMax("ArgMax down", 0).onEach(of(4096, 4096)),
		unary("Mean", "a.mean(-1)", "", func(s scope, x matrix) result { return array.Mean(s, x) }).onEach(of(32, 384), of(1<<16, 384)),
		unary("Variance", "a.var(-1, correction=0)", "a.var(-1)", func(s scope, x matrix) result { return array.Variance(s, x) }).onEach(of(32768, 768)),
		histogram(256).onEach(of(1<<26)),
		histogram(10000).onEach(of(1<<22)),
		[]sweepCase{
			operation("Dot", "lib.linalg.vecdot(a, b)", "", func(s scope, in operands) result {
				return array.Dot(s, in.floats(0), in.floats(1))
			}).on(floats(1<<17, 128), floats(1<<17, 128)),
			operation("All", "a.all(0)", "", func(s scope, in operands) result {
				return array.All(s, in.mask(0), array.Axis(0))
			}).on(mask(8192, 8192)),
		},
	)
}

func orderCases() []sweepCase {
	scan := func(name string, axis int) sweepCase {
		return unary(name, fmt.Sprintf("a.cumsum(%d)", axis), "", func(s scope, x matrix) result { return array.Scan(s, array.OpSum, x, array.Axis(axis)) })
	}
	top := func(k int) sweepCase {
		torch, numpy := fmt.Sprintf("a.topk(%d)", k), fmt.Sprintf("top(a, %d)", k)
		return unary(fmt.Sprint("Top-", k), torch, numpy, func(s scope, x matrix) result { return topK(s, x, k) })
	}
	search := operation("SearchSorted", "lib.searchsorted(a, b)", "", func(s scope, in operands) result {
		return array.SearchSorted(s, in.floats(0), in.floats(1))
	})
	return slices.Concat(
		scan("Scan", -1).onEach(of(1<<12), of(1<<24), of(32768, 1024), of(1<<20, 16), of(1<<17, 129)),
		scan("Scan down", 0).onEach(of(4096, 4096), of(64, 1<<18)),
		unary("Sort", "a.sort(stable=True)", "lib.sort(a)", func(s scope, x matrix) result { return array.Sort(s, x) }).
			onEach(of(1<<12), of(1<<16), of(1<<24), of(1<<18, 33), of(8192, 1000)),
		unary("ArgSort", "a.argsort(stable=True)", "a.argsort()", func(s scope, x matrix) result { return array.ArgSort(s, x) }).
			onEach(of(1<<20), of(4096, 4096), of(64, 32000)),
		top(8).onEach(of(1<<17, 128)),
		top(50).onEach(of(64, 50257)),
		top(4096).onEach(of(1<<24)),
		[]sweepCase{search.on(floats(1000).sorted(), floats(1<<22))},
	)
}

func indexCases() []sweepCase {
	gather := operation("Gather", "a.index_select(0, b)", "a.take(b, 0)", func(s scope, in operands) result {
		return array.Gather(s, in.floats(0), in.indices(1))
	})
	filter := operation("Filter", "a[b]", "", func(s scope, in operands) result { return array.Filter(s, in.floats(0), in.mask(1)) })
	return []sweepCase{
		gather.on(floats(1<<24), indices(1<<24, 1<<24)),
		gather.on(floats(1<<16), indices(1<<16, 1<<24)),
		gather.on(floats(30522, 384), indices(30522, 1<<16)),
		gather.on(floats(30522, 384), indices(30522, 32)),
		gather.on(floats(1<<20, 3), indices(1<<20, 1<<22)),
		operation("Take columns", "a.index_select(1, b)", "a.take(b, 1)", func(s scope, in operands) result {
			return array.Take(s, in.floats(0), in.indices(1))
		}).on(floats(16384, 1024), indices(1024, 500)),
		operation("Scatter", "a.index_put_((b,), c)", "a.__setitem__(b, c)", func(s scope, in operands) result {
			array.Scatter(s, in.floats(0), in.indices(1), in.floats(2))
			return matrix(nil)
		}).on(floats(1<<18, 64), indices(1<<18, 1<<17), floats(1<<17, 64)),
		filter.on(floats(1<<26), mask(1<<26)),
		filter.on(floats(1<<14), mask(1<<14)),
		filter.on(floats(1<<20, 16), mask(1<<20)),
		operation("NonZero", "a.nonzero()", "", func(s scope, in operands) result { return array.NonZero(s, in.mask(0)) }).on(mask(4096, 4096)),
	}
}

func groupCases() []sweepCase {
	scatter := operation("ScatterReduce", "a.index_add_(0, b, c)", "lib.add.at(a, b, c)", func(s scope, in operands) result {
		array.ScatterReduce(s, array.OpSum, in.floats(0), in.indices(1), in.floats(2))
		return matrix(nil)
	})
	const segmentSum = "lib.segment_reduce(a, 'sum', offsets=b, unsafe=True)"
	segments := operation("ReduceSegments", segmentSum, "lib.add.reduceat(a, b)", func(s scope, in operands) result {
		return array.ReduceSegments(s, array.OpSum, in.floats(0), in.indices(1))
	})
	unique := func(bound int) sweepCase {
		name := fmt.Sprintf("Unique among %s", shapeName(of(bound)))
		return operation(name, "a.unique(return_counts=True)", "lib.unique_counts(a)", func(s scope, in operands) result {
			values, counts := array.Unique(s, in.indices(0))
			counts.Release()
			return values
		})
	}
	return []sweepCase{
		scatter.on(floats(1024, 64), indices(1024, 1<<20), floats(1<<20, 64)),
		scatter.on(floats(1<<16), indices(1<<16, 1<<24), floats(1<<24)),
		scatter.on(floats(100, 3), indices(100, 1<<20), floats(1<<20, 3)),
		segments.on(floats(1<<19, 64), indices(1<<19, 1025).sorted()),
		segments.on(floats(1<<25), indices(1<<25, 32769).sorted()),
		unique(1 << 16).on(indices(1<<16, 1<<26)),
		unique(1 << 30).on(indices(1<<30, 1<<22)),
	}
}
