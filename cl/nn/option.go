package nn

import (
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
)

// An Option changes one operation. One that does not apply to the operation is an error, and so are
// two of a kind.
type Option struct {
	kind     optionKind
	name     string
	function string // of an activation, in headers/activation.h
	scale    float64
	array    any
}

type optionKind uint8

const (
	optResidual optionKind = 1 << iota
	optActivation
	optScale
	optCausal
	optKeyLengths
)

// Residual adds r to the input of [LayerNorm] or [RMSNorm], or to the result of [Linear] after its
// activation. r broadcasts to that shape, and has the same element type.
func Residual[T array.Float](r *array.Array[T]) Option {
	return Option{kind: optResidual, name: "Residual", array: r}
}

// ReLU gives [Linear] the activation max(x, 0).
func ReLU() Option { return Option{kind: optActivation, name: "ReLU", function: "relu"} }

// GELU gives [Linear] the activation x/2 · (1 + erf(x/√2)), as in BERT.
func GELU() Option { return Option{kind: optActivation, name: "GELU", function: "gelu"} }

// GELUTanh gives [Linear] the activation x/2 · (1 + tanh(√(2/π) · (x + 0.044715x³))), as in GPT-2.
func GELUTanh() Option {
	return Option{kind: optActivation, name: "GELUTanh", function: "gelu_by_tanh"}
}

// SiLU gives [Linear] the activation x / (1 + e⁻ˣ).
func SiLU() Option { return Option{kind: optActivation, name: "SiLU", function: "silu"} }

// Scale multiplies the scores of [Attention], [Softmax] or [LogSoftmax] by a factor from 1e-30 to 1e30.
// For a temperature, pass its inverse.
func Scale(factor float64) Option { return Option{kind: optScale, name: "Scale", scale: factor} }

// Causal hides from each query of [Attention] the keys that come after its own. Query i goes with key i.
// But if there are more keys than queries, not counting padding, the first ones are a past that all
// queries see, and the last query goes with the last key.
func Causal() Option { return Option{kind: optCausal, name: "Causal"} }

// KeyLengths tells [Attention], for each of the batch, how many keys are not padding. The keys and
// values after those are never read. A length that is negative or too large is an [array.ErrIndex]
// when the scope next waits.
func KeyLengths(lengths *array.Array[int32]) Option {
	return Option{kind: optKeyLengths, name: "KeyLengths", array: lengths}
}

// A scale in this range is far from the ends of float32's.
const leastScale, largestScale = 1e-30, 1e30

type options struct {
	given                optionKind
	activation           string
	scale                float64
	residual, keyLengths engine.View
}

func (o *options) has(kind optionKind) bool { return o.given&kind != 0 }

// readOptions checks that each option is of an allowed kind.
func readOptions(c *engine.Call, opts []Option, allowed optionKind) options {
	o := options{scale: 1}
	for _, opt := range opts {
		switch {
		case opt.kind == 0:
			c.Refuse(array.ErrArgument, "an Option is zero")
		case opt.kind&allowed == 0:
			c.Refuse(array.ErrArgument, "%s does not apply", opt.name)
		case opt.kind == optActivation && o.has(optActivation):
			c.Refuse(array.ErrArgument, "%s is a second activation; pass one", opt.name)
		case o.has(opt.kind):
			c.Refuse(array.ErrArgument, "%s is given twice", opt.name)
		case opt.kind == optActivation:
			o.activation = opt.function
		case opt.kind == optResidual:
			o.residual = sibling.Input(c, opt.name, opt.array)
		case opt.kind == optKeyLengths:
			o.keyLengths = sibling.Input(c, opt.name, opt.array)
		case opt.kind == optScale && opt.scale >= leastScale && opt.scale <= largestScale:
			o.scale = opt.scale
		case opt.kind == optScale:
			c.Refuse(array.ErrArgument, "the scale is %g; pass one from %g to %g", opt.scale, leastScale, largestScale)
		}
		o.given |= opt.kind
	}
	return o
}

// residualFor is the residual in a shape, or no view if there is none.
func (o *options) residualFor(c *engine.Call, t dtype.Type, shape []int) engine.View {
	r := o.residual
	if !o.has(optResidual) || !c.OK() {
		return engine.View{}
	}
	if r.Type != t {
		c.Refuse(array.ErrArgument, "the residual holds %v, and x %v", r.Type, t)
	}
	spread, err := r.Broadcast(shape)
	if err != nil {
		c.Refuse(array.ErrShape, "the residual is %v, which does not broadcast to %v", r.Shape, shape)
	}
	return r.With(spread)
}
