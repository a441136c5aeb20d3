package encoder

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/clgo-dev/clgo/cl/nn"
	"github.com/clgo-dev/clgo/examples/embed/internal/source"
)

// maxDepth is the most that nn.Attention takes.
const maxDepth = 128

// A config is the content of config.json: the architecture and its sizes.
type config struct {
	Type         string  `json:"model_type"`
	Vocabulary   int     `json:"vocab_size"`
	Width        int     `json:"hidden_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	Inner        int     `json:"intermediate_size"`
	Positions    int     `json:"max_position_embeddings"`
	TokenTypes   int     `json:"type_vocab_size"`
	Activation   string  `json:"hidden_act"`
	Epsilon      float64 `json:"layer_norm_eps"`
	PositionType string  `json:"position_embedding_type"`
	IsDecoder    bool    `json:"is_decoder"`
}

// bertBase has the values of the keys that a file leaves out.
var bertBase = config{
	Vocabulary: 30522, Width: 768, Heads: 12, Layers: 12, Inner: 3072, Positions: 512, TokenTypes: 2,
	Activation: "gelu", Epsilon: 1e-12, PositionType: "absolute",
}

var activations = map[string]nn.Option{
	"gelu":              nn.GELU(),
	"gelu_new":          nn.GELUTanh(),
	"gelu_fast":         nn.GELUTanh(),
	"gelu_pytorch_tanh": nn.GELUTanh(),
	"relu":              nn.ReLU(),
	"silu":              nn.SiLU(),
	"swish":             nn.SiLU(),
}

func readConfig(ctx context.Context, files *source.Source, folder string) (config, error) {
	name := path.Join(folder, "config.json")
	c := bertBase
	if err := files.ReadJSON(ctx, name, &c); err != nil {
		return c, err
	}
	if err := c.check(); err != nil {
		return c, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

func (c config) check() error {
	_, knownActivation := activations[c.Activation]
	switch {
	case c.Type != "bert":
		return fmt.Errorf("the architecture %q is not supported, only \"bert\"", c.Type)
	case c.IsDecoder:
		return errors.New("a decoder is not supported")
	case c.PositionType != "absolute":
		return fmt.Errorf("position embeddings of type %q are not supported, only \"absolute\"", c.PositionType)
	case !knownActivation:
		return fmt.Errorf("the activation %q is not supported", c.Activation)
	case min(c.Vocabulary, c.Width, c.Heads, c.Layers, c.Inner, c.Positions, c.TokenTypes) < 1:
		return errors.New("every size must be positive")
	case c.Epsilon < 0:
		return errors.New("layer_norm_eps is negative")
	case c.Width%c.Heads != 0:
		return fmt.Errorf("a hidden_size of %d does not divide into %d heads", c.Width, c.Heads)
	case c.Width/c.Heads > maxDepth:
		return fmt.Errorf("heads of depth %d are not supported, only up to %d", c.Width/c.Heads, maxDepth)
	}
	return nil
}
