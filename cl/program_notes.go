package cl

import (
	"context"
	"maps"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/source"
)

// notes are what Build knows of a program beyond its binary. OpenCL lets a driver forget all of it
// when it loads the binary, so the cache stores them too, as JSON: the fields' names are a format.
type notes struct {
	Kernels map[string]kernelNotes
	Types   map[string]namedType // of the kernels' parameters
	Logs    []string             // for each device
}

type kernelNotes struct {
	Params     []ArgInfo // zero where the driver had none
	Attributes string
}

var noNotes notes

// notesOrNone needs p locked, unless it is nil.
func (p *Program) notesOrNone() *notes {
	if p == nil || p.notes == nil {
		return &noNotes
	}
	return p.notes
}

// complete reports whether every parameter has its argument info.
func (n *notes) complete() bool {
	for _, k := range n.Kernels {
		if slices.Contains(k.Params, ArgInfo{}) {
			return false
		}
	}
	return true
}

// describe makes the notes of a program that nobody else has yet. Unless they are for the cache,
// only the types matter.
func (p *Program) describe(ctx context.Context, unit *source.Unit, flags string, forCache bool) error {
	p.notes = &notes{Kernels: map[string]kernelNotes{}}
	if !forCache && unit.Joined() && !declaresType.MatchString(unit.Text+" "+flags) {
		return nil
	}
	kernels, err := p.createKernels()
	if err != nil {
		return err
	}
	names := map[string]bool{}
	for _, k := range kernels {
		note := kernelNotes{}
		note.Attributes, _ = k.Attributes()
		for i := range k.params {
			note.Params = append(note.Params, k.params[i].info)
			names[k.params[i].unnamed] = true
		}
		p.notes.Kernels[k.name] = note
		k.Release()
	}
	for _, d := range p.devices {
		p.notes.Logs = append(p.notes.Logs, p.log(d).orZero())
	}
	delete(names, "")
	p.notes.Types, err = p.context.askAboutTypes(ctx, unit, flags, slices.Sorted(maps.Keys(names)))
	return err
}
