package cl

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/diskcache"
	"github.com/clgo-dev/clgo/cl/internal/source"
)

// buildUnit takes a program from the cache, or compiles it and puts it there.
func (c *Context) buildUnit(ctx context.Context, unit *source.Unit, flags string) (*Program, error) {
	// The key cannot cover files that the driver finds by itself.
	if c.cache == nil || unit.Open || strings.Contains(flags, "-include") {
		return c.compileAndDescribe(ctx, unit, flags, false)
	}
	key := c.cacheKey(unit.Text, flags)
	entry := c.cache.Get(key)
	p := c.load(entry, unit, flags)
	if p != nil && p.notes != nil {
		return p, nil
	}
	// An entry of format 1 has no notes. They can be made if the binary still has its argument info.
	if p != nil && (p.describe(ctx, unit, flags, true) != nil || !p.notes.complete()) {
		p.Release()
		p = nil
	}
	if p == nil {
		var err error
		if p, err = c.compileAndDescribe(ctx, unit, flags, true); err != nil {
			return nil, err
		}
		if entry.Binaries, err = p.Binaries(); err != nil {
			return p, nil
		}
	}
	entry.Notes, _ = json.Marshal(p.notes) // cannot fail: they are numbers and text
	c.cache.Put(key, entry)
	return p, nil
}

// load makes the program of an entry, or returns nil.
func (c *Context) load(entry diskcache.Entry, unit *source.Unit, flags string) *Program {
	p, _ := c.fromEntry(entry, unit, flags)
	return p
}

func (c *Context) fromEntry(entry diskcache.Entry, unit *source.Unit, flags string) (*Program, error) {
	p, err := c.fromBinaries(c.devices, entry.Binaries)
	if err != nil {
		return nil, err
	}
	p.lines, p.unit = unit.Lines, unit
	err = p.run("clBuildProgram", nil, flags, nil, nil)
	if err == nil && len(entry.Notes) > 0 {
		err = json.Unmarshal(entry.Notes, &p.notes)
	}
	if err != nil {
		p.Release()
		return nil, err
	}
	return p, nil
}

func (c *Context) cacheKey(text, flags string) diskcache.Key {
	parts := []string{text, flags}
	for _, d := range c.devices {
		parts = append(parts, d.platform.Name(), d.platform.Version(), d.Name(), d.Version(), d.DriverVersion(),
			fmt.Sprint(d.VendorID()), d.Extensions())
	}
	return diskcache.KeyOf(parts...)
}
