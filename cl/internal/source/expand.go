package source

import (
	"cmp"
	"errors"
	"fmt"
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
	printer
	tree     *tree // nil to leave all includes to the driver
	flags    string
	bodies   map[*file]body
	active   map[*file][]int // for each time that a file is on the include stack, len(branches) then
	defined  map[string]bool // guards that are certainly defined here
	branches [][]string      // for each open branch, the guards that became certain inside it
	touched  map[string]bool // macros that some #define or #undef so far names
	depth    int
	includes int
	open     bool // whether the driver will look for files
}

// errUnsafe means that only the compiler can tell which text goes where.
var errUnsafe = errors.New("the files cannot be joined")

var pragmaOnce = regexp.MustCompile(`_Pragma\s*\(\s*"\s*once`)

// hasUnsafeWords reports whether text makes what is included depend on more than a file's name and its guard.
func hasUnsafeWords(text string) bool {
	has := func(word string) bool { return strings.Contains(text, word) }
	return has("__has_include") || has("__INCLUDE_LEVEL__") || has("pop_macro") || pragmaOnce.MatchString(text)
}

func newExpander(t *tree, options Options) (*expander, error) {
	e := &expander{
		tree: t, flags: options.Flags, bodies: map[*file]body{}, active: map[*file][]int{},
		defined: map[string]bool{}, branches: [][]string{nil}, touched: map[string]bool{},
	}
	// NVIDIA's compiler ignores #line and uses this name. With it, the others agree.
	e.emit("<clgo>", 1, `#line 2 "`+driverName+`"`)
	for i, d := range options.Defines {
		text, err := d.line()
		if err != nil {
			return nil, err
		}
		e.touched[firstWord(d.Name)] = true
		e.emit("<defines>", i+1, text)
	}
	return e, nil
}

// join makes one text of main, and of what it includes from t.
func join(t *tree, main *file, options Options) (*Unit, error) {
	var e *expander
	for _, exact := range []bool{false, true} {
		var err error
		if e, err = newExpander(t, options); err != nil {
			return nil, err
		}
		e.exact = exact
		if err := cmp.Or(e.requireSafe(!hasUnsafeWords(options.text())), e.expand(main)); err != nil {
			return nil, err
		}
		if !e.seesPositions && !positionWords.MatchString(options.text()) {
			break
		}
	}
	return &Unit{Text: e.out.String(), Lines: e.lines, Open: e.open}, nil
}

// requireSafe gives up joining files, unless safe. Text from no file has no other way to go.
func (e *expander) requireSafe(safe bool) error {
	if safe {
		return nil
	}
	if e.open = true; e.tree == nil {
		return nil
	}
	return errUnsafe
}

func (e *expander) bodyOf(f *file) (body, error) {
	b, known := e.bodies[f]
	if known {
		return b, nil
	}
	if e.tree == nil { // the text is not included, so #pragma once means nothing
		b.lines = slices.DeleteFunc(slices.Clone(f.lines), line.once)
		return b, e.requireSafe(!hasUnsafeWords(f.text) && !slices.ContainsFunc(f.lines, line.includes))
	}
	b, safe := f.body()
	e.bodies[f] = b
	renumbered := false
	for _, l := range f.lines {
		// After an include, nobody but the compiler knows which number the next line has.
		safe = safe && !(l.includes() && (renumbered || l.directive != "include"))
		renumbered = renumbered || l.directive == "line"
	}
	return b, e.requireSafe(safe && !hasUnsafeWords(f.text))
}

func (e *expander) expand(f *file) error {
	b, err := e.bodyOf(f)
	if err != nil {
		return err
	}
	e.active[f] = append(e.active[f], len(e.branches))
	e.depth++
	defer func() {
		e.active[f] = e.active[f][:len(e.active[f])-1]
		e.depth--
	}()
	// A guard that nothing has mentioned yet is no condition: the file's body is certainly live.
	certain := b.guard != "" && !e.touched[b.guard] && !strings.Contains(e.flags, b.guard)
	if b.guard != "" {
		e.defined[b.guard] = true
		last := len(e.branches) - 1
		e.branches[last] = append(e.branches[last], b.guard)
	}
	at := e.enter(f)
	for i, l := range b.lines {
		if e.out.Len() > maxBytes {
			return errTooLarge
		}
		if l.directive == "include" && e.tree != nil {
			if err := e.include(at, l); err != nil {
				return err
			}
			continue
		}
		e.print(at, l)
		if !certain || i != 0 && i != len(b.lines)-1 {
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
	}
}

func (e *expander) include(at *cursor, l line) error {
	fail := func(text string) error {
		e.print(at, line{text: text, number: l.number})
		return nil
	}
	if e.includes++; e.includes > maxIncludes {
		return fmt.Errorf("%s:%d: there are more than %d includes", at.file.name, l.number, maxIncludes)
	}
	h, literal := parseHeader(l.operand)
	if !literal {
		return errUnsafe
	}
	f, err := e.tree.find(at.file, h)
	switch {
	case e.tree.leavesToDriver(h, err):
		return errUnsafe
	case errors.Is(err, errTooLarge):
		return err
	case err != nil:
		return fail(includeError(h, err))
	}
	b, err := e.bodyOf(f)
	switch nested := e.active[f]; {
	case err != nil || e.defined[b.guard]:
		return err
	case len(nested) > 1 && nested[1] < len(e.branches): // a condition may end the recursion
		return errUnsafe
	case len(nested) > 1:
		return fail(errorLine("%s includes itself; give it a guard or #pragma once", f.name))
	case e.depth == maxDepth:
		return fmt.Errorf("%s:%d: includes nest more than %d deep", at.file.name, l.number, maxDepth)
	}
	at.included = true
	return e.expand(f)
}
