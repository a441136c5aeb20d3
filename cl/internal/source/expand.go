package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// An expander pastes included files in place. It does not evaluate conditions, which is the
// compiler's job: whatever goes wrong with an include becomes an #error, which a dead branch hides.
//
// Pasting every guarded header every time could take exponential room, so a header is left out
// where its guard is certain to be defined.
type expander struct {
	fsys     fs.FS
	flags    string
	files    map[string]*file
	active   map[*file]int   // how often each file is on the include stack
	defined  map[string]bool // guards that are certainly defined here
	branches [][]string      // for each open branch, the guards that became certain inside it
	touched  map[string]bool // macros that some #define or #undef so far names
	depth    int
	includes int

	out  strings.Builder
	unit Unit
}

func newExpander(fsys fs.FS, options Options) (*expander, error) {
	e := &expander{
		fsys: fsys, flags: options.Flags, files: map[string]*file{}, active: map[*file]int{},
		defined: map[string]bool{}, branches: [][]string{nil}, touched: map[string]bool{},
	}
	// NVIDIA's compiler ignores #line and uses this name. With it, the others agree.
	e.emit("<clgo>", 1, `#line 2 "`+driverName+`"`)
	for i, d := range options.Defines {
		text, err := d.line()
		if err != nil {
			return nil, err
		}
		e.touched[macroName.FindString(d.Name)] = true
		e.emit("<defines>", i+1, text)
	}
	return e, nil
}

func (e *expander) finish(f *file) (*Unit, error) {
	if err := e.expand(f); err != nil {
		return nil, err
	}
	e.unit.Text = e.out.String()
	return &e.unit, nil
}

func (e *expander) emit(name string, number int, text string) {
	e.unit.Lines.add(name, number, strings.Count(text, "\n")+1)
	e.out.WriteString(text)
	e.out.WriteByte('\n')
}

func (e *expander) open(name string) (*file, error) {
	if f := e.files[name]; f != nil {
		return f, nil
	}
	r, err := e.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	f, err := parse(name, r)
	if err != nil {
		return nil, err
	}
	if f.once && len(f.lines) > 0 {
		f.guard = fmt.Sprintf("CLGO_ONCE_%d", len(e.files))
		f.lines = slices.Concat([]line{
			{"#ifndef " + f.guard, 1, "ifndef", f.guard},
			{"#define " + f.guard, 1, "define", f.guard},
		}, f.lines, []line{{"#endif", f.lines[len(f.lines)-1].number, "endif", ""}})
	}
	e.files[name] = f
	return f, nil
}

func (e *expander) expand(f *file) error {
	e.active[f]++
	e.depth++
	defer func() { e.active[f]--; e.depth-- }()
	// A guard that nothing has mentioned yet is no condition: the file's body is certainly live.
	certain := f.guard != "" && !e.touched[f.guard] && !strings.Contains(e.flags, f.guard)
	if f.guard != "" {
		e.defined[f.guard] = true
		last := len(e.branches) - 1
		e.branches[last] = append(e.branches[last], f.guard)
	}
	for i, l := range f.lines {
		if e.out.Len() > MaxBytes {
			return errTooLarge
		}
		if l.directive == "include" && e.fsys != nil {
			if err := e.include(f, l); err != nil {
				return err
			}
			continue
		}
		e.emit(f.name, l.number, l.text)
		if !certain || i != 0 && i != len(f.lines)-1 {
			e.follow(l)
		}
	}
	return nil
}

// follow notes what a line does to the certainty of guards.
func (e *expander) follow(l line) {
	if last := len(e.branches) - 1; last > 0 && (l.closes() || l.branches()) {
		for _, guard := range e.branches[last] {
			delete(e.defined, guard)
		}
		e.branches = e.branches[:last]
	}
	switch {
	case l.opens() || l.branches():
		e.branches = append(e.branches, nil)
	case l.directive == "undef":
		delete(e.defined, l.macro())
		e.touched[l.macro()] = true
	case l.directive == "define":
		e.touched[l.macro()] = true
	case l.directive == "include":
		e.unit.Open = true
	}
}

var includeOperand = regexp.MustCompile(`^(?:"([^"]+)"|<([^>]+)>)`)

func (e *expander) include(from *file, l line) error {
	fail := func(format string, args ...any) error {
		e.emit(from.name, l.number, fmt.Sprintf("#error %q", strings.ReplaceAll(fmt.Sprintf(format, args...), `"`, "'")))
		return nil
	}
	if e.includes++; e.includes > MaxIncludes {
		return fmt.Errorf("%s:%d: there are more than %d includes", from.name, l.number, MaxIncludes)
	}
	m := includeOperand.FindStringSubmatch(l.operand)
	if m == nil {
		return fail("#include needs a file's name in quotes or angle brackets, not a macro")
	}
	name := strings.ReplaceAll(m[1]+m[2], `\`, "/")
	f, err := (*file)(nil), fs.ErrNotExist
	if m[1] != "" {
		f, err = e.open(path.Join(path.Dir(from.name), name))
	}
	missing := func() bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) }
	if missing() {
		f, err = e.open(path.Clean(name))
	}
	switch {
	case missing():
		return fail("%s: file not found under the root of the includes", name)
	case errors.Is(err, errTooLarge):
		return err
	case err != nil:
		return fail("%v", err)
	case e.defined[f.guard]:
		return nil
	case e.active[f] > 1:
		return fail("%s includes itself; give it a guard or #pragma once", f.name)
	case e.depth == MaxDepth:
		return fmt.Errorf("%s:%d: includes nest more than %d deep", from.name, l.number, MaxDepth)
	}
	return e.expand(f)
}
