package encoder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/clgo-dev/clgo/examples/embed/internal/source"
)

// modules is the steps that modules.json lists, with the folders of their files.
type modules struct {
	transformer, pooling string
	normalize            bool
}

func readModules(ctx context.Context, files *source.Source) (modules, error) {
	var list []struct{ Type, Path string }
	err := files.ReadJSON(ctx, "modules.json", &list)
	if errors.Is(err, fs.ErrNotExist) {
		return modules{}, fmt.Errorf("%w; every sentence-transformers model has that file", err)
	}
	if err != nil {
		return modules{}, err
	}

	// A type is the path of a Python class, whose middle differs between versions.
	var classes []string
	for _, module := range list {
		class := module.Type
		if strings.HasPrefix(class, "sentence_transformers.") {
			class = class[strings.LastIndex(class, ".")+1:]
		}
		classes = append(classes, class)
	}
	steps := strings.Join(classes, ", ")
	if steps != "Transformer, Pooling" && steps != "Transformer, Pooling, Normalize" {
		return modules{}, fmt.Errorf(
			"modules.json: the modules [%s] are not supported, only Transformer, Pooling and an optional Normalize", steps)
	}
	return modules{transformer: list[0].Path, pooling: list[1].Path, normalize: len(list) == 3}, nil
}

// checkExtras refuses a model that puts a prompt before every text, or shortens every vector.
func checkExtras(ctx context.Context, files *source.Source) error {
	const name = "config_sentence_transformers.json"
	var file struct {
		Prompts map[string]string `json:"prompts"`
		Default string            `json:"default_prompt_name"`
		Cut     int               `json:"truncate_dim"`
	}
	if err := files.ReadOptionalJSON(ctx, name, &file); err != nil {
		return err
	}
	if prompt := file.Prompts[file.Default]; prompt != "" {
		return fmt.Errorf("%s: a default prompt is not supported; remove it, and start each text with %q", name, prompt)
	}
	if file.Cut != 0 {
		return fmt.Errorf("%s: truncate_dim is not supported; remove it, and keep %d elements of each vector", name, file.Cut)
	}
	return nil
}
