// Package sparse has matrices that store only their non-zero entries: products with vectors and dense
// matrices, and conjugate gradients.
//
// A [Matrix] is made once, from triplets or from CSR arrays. It is read-only, outlives scopes like an
// array from [array.Share], and is safe for concurrent use:
//
//	m, err := sparse.FromTriplets(ctx, engine, rows, columns, row, column, values)
//	y := m.Mul(s, x)
//
// A product works like an operation of package [array]. It takes a scope, accepts any view, and returns
// a new array without waiting for it. A failure is the scope's error, and matches one of array's.
//
// Work is shared evenly, whatever the lengths of the rows. Results repeat exactly on one device.
package sparse
