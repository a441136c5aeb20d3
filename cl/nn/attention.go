package nn

import (
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
	"github.com/clgo-dev/clgo/cl/nn/internal/attention"
)

// Attention is softmax(q·kᵀ / √depth)·v, in one launch that never stores the scores. A query that sees
// no key gives zeros. Options: [Causal], [KeyLengths], and [Scale] in place of 1/√depth.
//
// q, k and v are batch × heads × length × depth, with a depth of up to 128. v has the length of k, and
// may have a depth of its own, which is the result's. k and v may have fewer heads than q, if their
// number divides q's. Each then serves so many neighbouring heads of q.
//
// Heads can be views of one projection, which copies nothing. Nor does joining the result's heads
// again, because it lies in memory as batch × length × heads × depth:
//
//	qkv := nn.Linear(s, x, weight, bias).Reshape(batch, length, 3, heads, -1).Permute(2, 0, 3, 1, 4)
//	y := nn.Attention(s, qkv.Index(0, 0), qkv.Index(0, 1), qkv.Index(0, 2))
//	y = y.Permute(0, 2, 1, 3).Reshape(batch, length, -1)
//
// A GPU compiles one program for depths up to 32, one up to 64 and one up to 128.
func Attention[T array.Float](s *array.Scope, q, k, v *array.Array[T], opts ...Option) *array.Array[T] {
	c := sibling.Begin(s, "attention")
	defer c.End()
	job := attention.Job{Q: sibling.Input(c, "q", q), K: sibling.Input(c, "k", k), V: sibling.Input(c, "v", v)}
	o := readOptions(c, opts, optScale|optCausal|optKeyLengths)
	checkHeads(c, job.Q.Shape, job.K.Shape, job.V.Shape)
	if !c.OK() {
		return sibling.Failed[T](c)
	}
	if batch := job.Q.Shape[:1]; o.has(optKeyLengths) && !slices.Equal(o.keyLengths.Shape, batch) {
		c.Refuse(array.ErrShape, "KeyLengths got %v, and needs one length for each of the batch: %v", o.keyLengths.Shape, batch)
	}
	job.Causal, job.KeyLengths, job.Scale = o.has(optCausal), o.keyLengths, o.scale
	if !o.has(optScale) {
		job.Scale = 1 / math.Sqrt(float64(job.Q.Shape[3]))
	}
	return sibling.Result[T](c, attention.Attend(c, &job))
}

func checkHeads(c *engine.Call, q, k, v []int) {
	const batch, heads, length, depth = 0, 1, 2, 3
	var problem string
	switch {
	case len(q) != 4 || len(k) != 4 || len(v) != 4:
		problem = "each must be batch × heads × length × depth"
	case !slices.Equal(k[:depth], v[:depth]):
		problem = "k and v may differ only in depth"
	case q[batch] != k[batch]:
		problem = "their batches differ"
	case q[heads] != k[heads] && (k[heads] == 0 || q[heads]%k[heads] != 0):
		problem = "the heads of k must divide those of q"
	case q[depth] != k[depth]:
		problem = "q and k differ in depth"
	case min(q[depth], v[depth]) < 1 || max(q[depth], v[depth]) > attention.MaxDepth:
		problem = "a depth must be from 1 to 128"
	case max(q[length], k[length]) > attention.MaxLength:
		problem = "a length may be at most 2^30"
	default:
		return
	}
	c.Refuse(array.ErrShape, "q is %v, k %v and v %v: %s", q, k, v, problem)
}
