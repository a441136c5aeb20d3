package cl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/clgo-dev/clgo/cl/internal/bridge"
	"github.com/clgo-dev/clgo/cl/internal/diskcache"
	"github.com/clgo-dev/clgo/cl/internal/source"
)

// buildRewritten is buildUnit for a program whose binaries are rewritten before they are used.
func (c *Context) buildRewritten(ctx context.Context, unit *source.Unit, flags string, rewrite bridge.Rewrite) (*Program, error) {
	cached := c.cache != nil && !unit.Open
	var key diskcache.Key
	if cached {
		key = c.cacheKey(unit.Text, flags+"\x00"+rewrite.Name) // no flags can hold a NUL
		if p := c.load(c.cache.Get(key), unit, flags); p != nil {
			return p, nil
		}
	}
	entry, err := c.compileAndRewrite(ctx, unit, flags, rewrite)
	if err != nil {
		return nil, err
	}
	p, err := c.fromEntry(entry, unit, flags)
	if errors.Is(err, ErrBuildProgramFailure) || errors.Is(err, ErrInvalidBinary) {
		return nil, fmt.Errorf("%w: %w", bridge.ErrRewrite, err)
	}
	if err == nil && cached {
		c.cache.Put(key, entry)
	}
	return p, err
}

func (c *Context) compileAndRewrite(ctx context.Context, unit *source.Unit, flags string, rewrite bridge.Rewrite) (entry diskcache.Entry, err error) {
	original, err := c.compileAndDescribe(ctx, unit, flags, true)
	if err != nil {
		return entry, err
	}
	defer original.Release()
	entry.Binaries, err = original.Binaries()
	if err != nil {
		return entry, err
	}
	for i, binary := range entry.Binaries {
		entry.Binaries[i], err = rewrite.Apply(binary)
		if err != nil {
			return entry, fmt.Errorf("%w: %w", bridge.ErrRewrite, err)
		}
	}
	entry.Notes, err = json.Marshal(original.notes)
	return entry, err
}
