package main

import (
	"fmt"
	"math"

	"github.com/clgo-dev/clgo/cl"
)

const (
	// maxScoreBytes is the most that array.MatMulTopK holds of a batch's scores, in one buffer.
	maxScoreBytes = 256 << 20

	// maxDim bounds a batch's queries, which the host holds too, to 1 GiB.
	maxDim = 1 << 22
)

// A device is an OpenCL device, and the bytes that the index may use on it.
type device struct {
	*cl.Device
	memory, largestBuffer int64
}

// blockRows is how many rows a block may have. They must fit in one buffer, and int32 must number them.
func (d device) blockRows(f format, dim int) int {
	rows := min(d.largestBuffer/f.rowBytes(dim), math.MaxInt32)
	if d.largestBuffer < maxScoreBytes { // then only a short block keeps a batch's scores to one buffer
		rows = min(rows, d.largestBuffer/floatBytes/maxBatch)
	}
	return int(rows)
}

// checkRoom fails if the device cannot hold and search that many vectors.
func (d device) checkRoom(f format, rows, dim int) error {
	longest := min(d.largestBuffer/floatBytes/maxBatch, maxDim) // a batch's queries are one buffer too
	if int64(dim) > longest {
		return fmt.Errorf("vectors of %d elements are too long; on %s the limit is %d", dim, d.Name(), longest)
	}
	blockRows := int64(min(rows, d.blockRows(f, dim)))
	scores := min(maxBatch*blockRows*floatBytes, maxScoreBytes)
	queries := maxBatch * f.queryBytes(dim)
	stored := float64(rows) * float64(f.rowBytes(dim)) // it may overflow an integer
	needed := stored + float64(queries+scores)
	if needed > float64(d.memory) {
		return fmt.Errorf("%d vectors of %d elements need %.4g GiB, and %s has %.4g GiB; use fewer vectors or more devices",
			rows, dim, needed/(1<<30), d.Name(), float64(d.memory)/(1<<30))
	}
	return nil
}

// checkShares fails if any device lacks room for an equal share of the rows.
func checkShares(devices []device, f format, rows, dim int) error {
	share := (rows-1)/len(devices) + 1
	for _, d := range devices {
		if err := d.checkRoom(f, share, dim); err != nil {
			return err
		}
	}
	return nil
}

// checkSizes is checkShares, with advice if float16 would make the vectors fit.
func checkSizes(devices []device, f format, rows, dim int) error {
	err := checkShares(devices, f, rows, dim)
	if err != nil && checkShares(devices, asFloat16, rows, dim) == nil {
		return fmt.Errorf("%w, or pass -float16, with which they fit", err)
	}
	return err
}
