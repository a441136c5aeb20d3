package docs

import . "github.com/clgo-dev/clgo/cl/array"

// A row is one row of the tables under "From NumPy" in docs/arrays.md.
type row struct {
	numpy string
	want  string // what NumPy gives, as show prints it

	// The table's code is what clgo returns, or the statements before its return if it has any.
	clgo func() any
}

// A list is several results of one row.
type list []any

// tables makes the page's example arrays on s, and returns the rows under each heading.
func tables(s *Scope) map[string][]row {
	a := From(s, []float32{3, 1, 4, 1, 5, 9}, 2, 3)
	b := From(s, []float32{2, 7, 0, 8, 2, 8}, 2, 3)
	t := Range[float32](s, 0, 1, 12).Reshape(2, 2, 3)
	v := From(s, []float32{10, 20, 30, 40})
	r := Range[int32](s, 0, 1, 3)
	ids := From(s, []int32{2, 0, 2, 1})
	mask := From(s, []Bool{1, 0, 1, 0, 0, 1}, 2, 3)
	z := From(s, []complex64{3 + 4i, 5 - 12i})

	return map[string][]row{
		"Creating and converting": {
			{`np.asarray([[1, 2], [3, 4]])`, "[[1 2] [3 4]]", func() any { return From(s, []float32{1, 2, 3, 4}, 2, 2) }},
			{`np.arange(2, 10, 2)`, "[2 4 6 8]", func() any { return Range[float32](s, 2, 2, 4) }},
			{`np.linspace(0, 1, 5)`, "[0 0.25 0.5 0.75 1]", func() any { return Range[float32](s, 0, 1.0/4, 5) }},
			{`np.zeros((2, 3))`, "[[0 0 0] [0 0 0]]", func() any { return Full[float32](s, 0, 2, 3) }},
			{`np.ones((2, 3))`, "[[1 1 1] [1 1 1]]", func() any { return Full[float32](s, 1, 2, 3) }},
			{`np.full((2, 3), 7)`, "[[7 7 7] [7 7 7]]", func() any { return Full[float32](s, 7, 2, 3) }},
			{`np.empty((2, 3))`, "[2 3]", func() any {
				x := Empty[float32](s, 2, 3)
				return x.Shape()
			}},
			{`np.zeros_like(a)`, "[[0 0 0] [0 0 0]]", func() any { return Full[float32](s, 0, a.Shape()...) }},
			{`np.ones_like(a)`, "[[1 1 1] [1 1 1]]", func() any { return Full[float32](s, 1, a.Shape()...) }},
			{`np.full_like(a, 7)`, "[[7 7 7] [7 7 7]]", func() any { return Full[float32](s, 7, a.Shape()...) }},
			{`np.empty_like(a)`, "[2 3]", func() any {
				x := Empty[float32](s, a.Shape()...)
				return x.Shape()
			}},
			{`np.eye(3)`, "[[1 0 0] [0 1 0] [0 0 1]]", func() any {
				return Define[float32]("int32 i, int32 j", "i == j").Map(s, r.NewAxis(1), r)
			}},
			{`np.tril(a)`, "[[3 0 0] [1 5 0]]", func() any {
				return Define[float32]("i, j, x", "j <= i ? x : 0").Map(s, r.Rows(0, 2).NewAxis(1), r, a)
			}},
			{`np.triu(a)`, "[[3 1 4] [0 5 9]]", func() any {
				return Define[float32]("i, j, x", "j >= i ? x : 0").Map(s, r.Rows(0, 2).NewAxis(1), r, a)
			}},
			{`np.meshgrid(v, r)`, "[[10 20 30 40] [10 20 30 40] [10 20 30 40]], [[0 0 0 0] [1 1 1 1] [2 2 2 2]]", func() any {
				x, y := v.Broadcast(3, 4), r.NewAxis(1).Broadcast(3, 4)
				return list{x, y}
			}},
			{`a.copy()`, "[[3 1 4] [1 5 9]]", func() any { return Copy(s, a) }},
			{`a.astype(np.int32)`, "[[3 1 4] [1 5 9]]", func() any { return Convert[int32](s, a) }},
		},
		"Shapes": {
			{`np.reshape(a, (3, -1))`, "[[3 1] [4 1] [5 9]]", func() any { return a.Reshape(3, -1) }},
			{`a.T.ravel()`, "[3 1 1 5 4 9]", func() any { return Copy(s, a.T()).Reshape(-1) }},
			{`np.expand_dims(a, 1)`, "[[[3 1 4]] [[1 5 9]]]", func() any { return a.NewAxis(1) }},
			{`np.squeeze(a[:1], 0)`, "[3 1 4]", func() any { return a.Rows(0, 1).Index(0, 0) }},
			{`t.mT`, "[[[0 3] [1 4] [2 5]] [[6 9] [7 10] [8 11]]]", func() any { return t.T() }},
			{`np.permute_dims(t, (2, 0, 1))`, "[[[0 3] [6 9]] [[1 4] [7 10]] [[2 5] [8 11]]]", func() any {
				return t.Permute(2, 0, 1)
			}},
			{`np.moveaxis(t, 0, -1)`, "[[[0 6] [1 7] [2 8]] [[3 9] [4 10] [5 11]]]", func() any { return t.Permute(1, 2, 0) }},
			{`np.flip(a, 1)`, "[[4 1 3] [9 5 1]]", func() any { return a.Step(1, -1) }},
			{`np.broadcast_to(v, (2, 4))`, "[[10 20 30 40] [10 20 30 40]]", func() any { return v.Broadcast(2, 4) }},
			{`np.broadcast_arrays(a, r)`, "[[3 1 4] [1 5 9]], [[0 1 2] [0 1 2]]", func() any {
				x, y := a, r.Broadcast(a.Shape()...)
				return list{x, y}
			}},
			{`np.concat([a, b], axis=1)`, "[[3 1 4 2 7 0] [1 5 9 8 2 8]]", func() any { return Concat(s, 1, a, b) }},
			{`np.stack([a, b])`, "[[[3 1 4] [1 5 9]] [[2 7 0] [8 2 8]]]", func() any { return Stack(s, 0, a, b) }},
			{`np.unstack(a)`, "[3 1 4], [1 5 9]", func() any {
				x, y := a.Index(0, 0), a.Index(0, 1)
				return list{x, y}
			}},
			{`np.roll(v, 1)`, "[40 10 20 30]", func() any { return Concat(s, 0, v.Rows(3, 4), v.Rows(0, 3)) }},
			{`np.tile(v, 2)`, "[10 20 30 40 10 20 30 40]", func() any { return Copy(s, v.Broadcast(2, 4)).Reshape(-1) }},
			{`np.repeat(v, 2)`, "[10 10 20 20 30 30 40 40]", func() any {
				return Copy(s, v.NewAxis(1).Broadcast(4, 2)).Reshape(-1)
			}},
			{`np.repeat(v, ids)`, "[10 10 30 30 40]", func() any {
				return Gather(s, v, SearchSorted(s, Scan(s, OpSum, ids), Range[int32](s, 0, 1, 5), Right()))
			}},
			{`np.pad(a, 1)`, "[[0 0 0 0 0] [0 3 1 4 0] [0 1 5 9 0] [0 0 0 0 0]]", func() any {
				return Pad(s, a, 1, 1, 0, AllAxes())
			}},
			{`np.pad(v, (2, 1), "edge")`, "[10 10 10 20 30 40 40]", func() any { return Pad(s, v, 2, 1, Edge) }},
			{`np.pad(v, (2, 1), "reflect")`, "[30 20 10 20 30 40 30]", func() any { return Pad(s, v, 2, 1, Reflect) }},
			{`np.diagonal(a, 1)`, "[1 9]", func() any { return a.Diagonal(1) }},
			{`sliding_window_view(v, 3)`, "[[10 20 30] [20 30 40]]", func() any { return v.Windows(0, 3, 1) }},
		},
		"Indexing": {
			{`a[1]`, "[1 5 9]", func() any { return a.Index(0, 1) }},
			{`a[:, -1]`, "[4 9]", func() any { return a.Index(1, a.Size(1)-1) }},
			{`v[1:3]`, "[20 30]", func() any { return v.Rows(1, 3) }},
			{`a[:, 1:3]`, "[[1 4] [5 9]]", func() any { return a.Slice(1, 1, 3) }},
			{`v[1::2]`, "[20 40]", func() any { return v.Rows(1, 4).Step(0, 2) }},
			{`a[:, 1:] = b[:, :2]`, "[[3 2 7] [1 8 2]]", func() any {
				Assign(s, a.Slice(1, 1, 3), b.Slice(1, 0, 2))
				return a
			}},
			{`a[:, 0] = 7`, "[[7 1 4] [7 5 9]]", func() any {
				Assign(s, a.Index(1, 0), Full[float32](s, 7))
				return a
			}},
			{`v[ids]`, "[30 10 30 20]", func() any { return Gather(s, v, ids) }},
			{`a[:, ids]`, "[[4 3 4 1] [9 1 9 5]]", func() any { return Take(s, a, ids, Axis(1)) }},
			{`np.take_along_axis(a, np.argsort(b, stable=True), -1)`, "[[4 3 1] [5 1 9]]", func() any {
				return TakeAlong(s, a, ArgSort(s, b))
			}},
			{`v[ids[1:]] = a[0]`, "[3 4 1 40]", func() any {
				Scatter(s, v, ids.Rows(1, 4), a.Index(0, 0))
				return v
			}},
			{`a > 3`, "[[0 0 1] [0 1 1]]", func() any { return MapTo[Bool](s, Define[float32]("x, y", "x > y"), a, 3) }},
			{`a[mask]`, "[3 4 9]", func() any { return Filter(s, a, mask) }},
			{`a[mask[:, 0]]`, "[[3 1 4]]", func() any { return Filter(s, a, mask.Index(1, 0)) }},
			{`a[mask] = 0`, "[[0 1 0] [1 5 0]]", func() any {
				Assign(s, a, Where(s, mask, Full[float32](s, 0), a))
				return a
			}},
			{`np.where(mask, a, b)`, "[[3 7 4] [8 2 9]]", func() any { return Where(s, mask, a, b) }},
			{`np.nonzero(mask)`, "[[0 0 1] [0 2 2]]", func() any { return NonZero(s, mask).T() }},
		},
		"Searching, sets and groups": {
			{`np.argmax(a)`, "5", func() any { return ArgMax(s, a, AllAxes()) }},
			{`np.argmin(a, axis=-1)`, "[1 0]", func() any { return ArgMin(s, a) }},
			{`np.count_nonzero(b)`, "5", func() any {
				return Define[int32]("float32 x", "x != 0").Reduce(s, OpSum, b, AllAxes())
			}},
			{`np.sort(a)`, "[[1 3 4] [1 5 9]]", func() any { return Sort(s, a) }},
			{`np.searchsorted(r, ids)`, "[2 0 2 1]", func() any { return SearchSorted(s, r, ids) }},
			{`np.unique_values(ids)`, "[0 1 2]", func() any {
				values, _ := Unique(s, ids)
				return values
			}},
			{`np.unique_counts(ids)`, "[0 1 2], [1 1 2]", func() any {
				values, counts := Unique(s, ids)
				return list{values, counts}
			}},
			{`np.unique_inverse(ids)`, "[0 1 2], [2 0 2 1]", func() any {
				values, _ := Unique(s, ids)
				inverse := SearchSorted(s, values, ids)
				return list{values, inverse}
			}},
			{`np.unique_all(ids)[:2]`, "[0 1 2], [1 3 0]", func() any {
				values, indices := ReduceByKey(s, OpMin, ids, Range[int32](s, 0, 1, ids.Len()))
				return list{values, indices}
			}},
			{`np.isin(r, ids[:2])`, "[1 0 1]", func() any {
				return Define[int32]("x, y", "x == y").Reduce(s, OpMax, r.NewAxis(-1), ids.Rows(0, 2))
			}},
			{`np.bincount(ids)`, "[1 1 2]", func() any { return Histogram(s, ids, []int32{0, 1, 2, 3}) }},
			{`np.add.at(a[0], ids, v)`, "[[23 41 44] [1 5 9]]", func() any {
				ScatterReduce(s, OpSum, a.Index(0, 0), ids, v)
				return a
			}},
			{`np.add.reduceat(v, [0, 3])`, "[60 40]", func() any {
				return ReduceSegments(s, OpSum, v, From(s, []int32{0, 3, 4}))
			}},
			{`[v[ids == k].sum() for k in np.unique(ids)]`, "[0 1 2], [20 40 40]", func() any {
				keys, sums := ReduceByKey(s, OpSum, ids, v)
				return list{keys, sums}
			}},
		},
		"Statistics": {
			{`np.sum(a)`, "23", func() any { return Reduce(s, OpSum, a, AllAxes()) }},
			{`np.sum(t, axis=(0, 2), keepdims=True)`, "[[[24] [42]]]", func() any {
				return Reduce(s, OpSum, t, Axes(0, 2), KeepAxis())
			}},
			{`np.prod(a, axis=-1)`, "[12 45]", func() any { return Reduce(s, OpProduct, a) }},
			{`np.max(a, axis=0)`, "[3 5 9]", func() any { return Reduce(s, OpMax, a, Axis(0)) }},
			{`np.min(a, axis=-1)`, "[1 1]", func() any { return Reduce(s, OpMin, a) }},
			{`np.mean(a, axis=-1)`, "[2.6667 5]", func() any { return Mean(s, a) }},
			{`np.var(a, axis=-1, correction=1)`, "[2.3333 16]", func() any { return Variance(s, a, Correction(1)) }},
			{`np.std(a, axis=-1)`, "[1.2472 3.266]", func() any {
				return Define[float32]("x", "sqrt(x)").Map(s, Variance(s, a))
			}},
			{`np.quantile(v, [0.25, 0.75])`, "[17.5 32.5]", func() any { return Quantile(s, v, []float64{0.25, 0.75}) }},
			{`np.median(a, axis=-1)`, "[3 5]", func() any { return Quantile(s, a, []float64{0.5}).Index(0, 0) }},
			{`np.cumulative_sum(a, axis=-1)`, "[[3 4 8] [1 6 15]]", func() any { return Scan(s, OpSum, a) }},
			{`np.cumulative_prod(v)`, "[10 200 6000 2.4e+05]", func() any { return Scan(s, OpProduct, v) }},
			{`np.diff(a)`, "[[-2 3] [4 4]]", func() any { return Sub(s, a.Slice(1, 1, 3), a.Slice(1, 0, 2)) }},
			{`np.all(mask, axis=0)`, "[0 0 1]", func() any { return All(s, mask, Axis(0)) }},
			{`np.any(mask, axis=0)`, "[1 0 1]", func() any { return Any(s, mask, Axis(0)) }},
		},
		"Complex numbers and products": {
			{`z.real`, "[3 5]", func() any { return Real[float32](z) }},
			{`z.imag`, "[4 -12]", func() any { return Imag[float32](z) }},
			{`np.abs(z)`, "[5 13]", func() any {
				return Define[float32]("x, y", "hypot(x, y)").Map(s, Real[float32](z), Imag[float32](z))
			}},
			{`np.conj(z, out=z)`, "[(3-4i) (5+12i)]", func() any {
				Assign(s, Imag[float32](z), Mul(s, Imag[float32](z), -1))
				return z
			}},
			{`z * z`, "[(-7+24i) (-119-120i)]", func() any { return Mul(s, z, z) }},
			{`np.vecdot(a, b)`, "[13 90]", func() any { return Dot(s, a, b) }},
			{`a @ b.T`, "[[13 58] [37 90]]", func() any { return MatMul(s, a, b.T()) }},
			{`t @ b.T`, "[[[7 18] [34 72]] [[61 126] [88 180]]]", func() any { return MatMul(s, t, b.T()) }},
		},
	}
}
