package encoder

import (
	"context"
	"fmt"
	"io"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/embed/internal/source"
	"github.com/x448/float16"
)

// An Option changes how a model is loaded.
type Option func(*options)

type options struct {
	float16  bool
	progress io.Writer
}

// WithFloat16 computes in float16 instead of float32, which is several times faster on tensor cores. It
// does not matter in which type the weights are stored.
func WithFloat16() Option { return func(o *options) { o.float16 = true } }

// WithProgress draws a bar on w for each download that takes a while. Without it the package prints nothing.
func WithProgress(w io.Writer) Option { return func(o *options) { o.progress = w } }

// Load reads a model from a folder, or else by its name on Hugging Face, such as
// "sentence-transformers/all-MiniLM-L6-v2". It also warms the engine, so that no later call compiles.
//
// Downloads go to Hugging Face's usual cache, and a model that is there needs no network. HF_HOME,
// HF_HUB_CACHE, HF_ENDPOINT, HF_TOKEN and HF_HUB_OFFLINE mean what they do in Python.
func Load(ctx context.Context, e *array.Engine, nameOrFolder string, opts ...Option) (*Model, error) {
	var o options
	for _, opt := range opts {
		opt(&o)
	}
	m := &Model{engine: e}
	err := m.read(ctx, nameOrFolder, o)
	if err == nil {
		err = m.warm(ctx)
	}
	if err != nil {
		m.Release()
		return nil, fmt.Errorf("encoder: load %q: %w", nameOrFolder, err)
	}
	return m, nil
}

// read takes the small files first, so that an unsupported model is refused before its weights are
// downloaded.
func (m *Model) read(ctx context.Context, nameOrFolder string, o options) error {
	files, err := source.Open(ctx, nameOrFolder, o.progress)
	if err != nil {
		return err
	}
	modules, err := readModules(ctx, files)
	if err != nil {
		return err
	}
	m.normalize = modules.normalize
	if m.config, err = readConfig(ctx, files, modules.transformer); err != nil {
		return err
	}
	pooling, err := readPooling(ctx, files, modules.pooling)
	if err != nil {
		return err
	}
	if err := checkExtras(ctx, files); err != nil {
		return err
	}
	if m.tokenizer, m.maxTokens, err = readTokenizer(ctx, files, modules.transformer, m.config); err != nil {
		return err
	}
	tensors, err := readTensors(ctx, files, modules.transformer)
	if err != nil {
		return err
	}
	if o.float16 {
		u := uploader[float16.Float16]{ctx: ctx, engine: m.engine, tensors: tensors, convert: asFloat16}
		m.network, m.weights, err = u.bert(m.config, pooling)
	} else {
		u := uploader[float32]{ctx: ctx, engine: m.engine, tensors: tensors, convert: asFloat32}
		m.network, m.weights, err = u.bert(m.config, pooling)
	}
	return err
}

// warm compiles the programs of a batch, and finds out which batches suit the device.
func (m *Model) warm(ctx context.Context) error {
	m.batching = gpuBatching
	return m.engine.Warm(ctx, func(s *array.Scope) {
		if q := s.Queue(); q != nil && q.Device().Type()&cl.DeviceTypeCPU != 0 {
			m.batching = cpuBatching
		}
		m.start(s, [][]int32{{0, 0, 0}, {0, 0}})
	})
}
