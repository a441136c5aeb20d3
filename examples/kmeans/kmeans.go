package main

import "github.com/clgo-dev/clgo/cl/array"

// This is Lloyd's algorithm for points with weights. In NumPy:
//
//	moments, labels = np.hstack([points * weights, weights]), None
//	for _ in range(steps):
//	    old, labels = labels, ((points[:, None] - centres) ** 2).sum(-1).argmin(-1)
//	    sums = np.zeros((len(centres), 4))
//	    np.add.at(sums, labels, moments)
//	    centres = np.where(sums[:, 3:] != 0, sums[:, :3] / sums[:, 3:], centres)
//	    if (labels == old).all(): break

type (
	floats = array.Array[float32]
	ints   = array.Array[int32]
)

var (
	squaredGap = array.Define[float32]("x, y", "(x-y) * (x-y)")
	differs    = array.Define[int32]("x, y", "x != y")
)

// kmeans moves the k×3 centres to the means of the n×3 points that are nearest to them, by their n×1
// weights. It returns each point's label, which is the number of its centre, and the number of steps
// that changed a label. That is less than steps if the labels have settled.
func kmeans(s *array.Scope, points, weights, centres *floats, steps int) (*ints, int, error) {
	moments := array.Concat(s, 1, array.Mul(s, points, weights), weights)
	labels := array.Full[int32](s, -1, points.Size(0))
	for done := range steps {
		changes := array.Temp(s, func() *ints { return step(s, points, moments, centres, labels) })
		count, err := changes.Read(s)
		changes.Release()
		if err != nil || count[0] == 0 {
			return labels, done, err
		}
	}
	return labels, steps, nil
}

// step updates the labels and then the centres, and returns how many labels changed. A centre with
// no points stays where it is.
func step(s *array.Scope, points, moments, centres *floats, labels *ints) *ints {
	old := array.Copy(s, labels)
	label(s, points, centres, labels)
	sums := array.Full[float32](s, 0, centres.Size(0), 4)
	array.ScatterReduce(s, array.OpSum, sums, labels, moments)
	totals, mass := sums.Slice(1, 0, 3), sums.Slice(1, 3, 4)
	array.Assign(s, centres, array.Where(s, array.Convert[array.Bool](s, mass), array.Div(s, totals, mass), centres))
	return differs.Reduce(s, array.OpSum, labels, old)
}

// maxDistances is how many distances are stored at once, in 16 MiB.
const maxDistances = 1 << 22

// label gives each point the number of its nearest centre, a slice of the points at a time.
func label(s *array.Scope, points, centres *floats, labels *ints) {
	rows := maxDistances / max(centres.Size(0), 1)
	for start := 0; start < points.Size(0); start += rows {
		end := min(start+rows, points.Size(0))
		array.Temp(s, func() *ints {
			distances := squaredGap.Reduce(s, array.OpSum, points.Rows(start, end).NewAxis(1), centres)
			array.Assign(s, labels.Rows(start, end), array.ArgMin(s, distances))
			return nil
		})
	}
}
