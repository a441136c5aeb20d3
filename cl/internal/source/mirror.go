package source

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A mirror is copies of a build's files, for the driver to read from a temporary folder.
//
// Some drivers look in the working folder before any that -I names. So the copies leave the search
// to the driver as little as they can: a header that is named outright gets its whole path, and one
// that a macro names, and the working folder has too, gets a forward beside the including file.
type mirror struct {
	files    map[string]string
	forwards []forward // the first of a name counts
	folders  []string  // for -I
}

// A forward is a file in the folder beside that only includes target, which -I finds by this name.
type forward struct{ beside, name, target string }

// root stands for the temporary folder in a mirror's texts. No source can hold it.
const root = "\x00"

// mirrored makes a unit that has the driver read main.
func mirrored(t *tree, main *file, options Options) (*Unit, error) {
	r, err := findReach(t, options)
	if err != nil {
		return nil, err
	}
	e, err := newExpander(nil, options)
	if err != nil {
		return nil, err
	}
	m := &mirror{files: map[string]string{}, folders: t.folders}
	if t.anyLine(line.searchesOn) { // which goes on from where the driver's own search has got to
		for name, f := range t.files {
			m.files[name] = f.text
		}
	} else {
		for name, f := range t.files {
			m.files[name] = t.withWholePaths(f)
		}
		m.addForwards(r.macroFolders)
	}
	for name, err := range r.unreadable {
		m.files[name] = errorLine("%v", err)
	}
	// The digest makes every cache, the driver's too, see a change in the files.
	e.emit("<clgo>", 1, fmt.Sprintf(`#define CLGO_FILES "%x"`, m.digest()))
	e.emit("<clgo>", 1, `#include "`+root+main.name+`"`)
	return &Unit{Text: e.out.String(), Lines: e.lines, Open: r.leadsOutside(options), mirror: m}, nil
}

func (t *tree) anyLine(test func(line) bool) bool {
	for _, f := range t.files {
		if slices.ContainsFunc(f.lines, test) {
			return true
		}
	}
	return false
}

var outsidePath = regexp.MustCompile(`(^|[\s"<=(,])(/[A-Za-z_.]|[A-Za-z]:[/\\])|\.\.[/\\]`)

// leadsOutside reports whether the driver may read a file that the mirror does not have.
func (r *reach) leadsOutside(options Options) bool {
	byMacro := len(r.macroFolders) > 0
	return r.outside || byMacro && outsidePath.MatchString(options.text()) || r.anyLine(func(l line) bool {
		if h, literal := parseHeader(l.operand); literal && l.includes() {
			return h.absolute()
		}
		return byMacro && l.directive != "" && outsidePath.MatchString(l.operand)
	})
}

// addForwards makes each file that -I would find appear in the folders where macros name headers.
func (m *mirror) addForwards(macroFolders map[string]bool) {
	for _, folder := range m.folders {
		for _, target := range slices.Sorted(maps.Keys(m.files)) {
			name, under := strings.CutPrefix(target, folder+"/")
			if !under && folder != "." {
				continue
			}
			for _, beside := range slices.Sorted(maps.Keys(macroFolders)) {
				m.forwards = append(m.forwards, forward{beside, name, target})
			}
		}
	}
}

// withWholePaths is a file's text, line for line, with the whole path of each header.
func (t *tree) withWholePaths(f *file) string {
	var out strings.Builder
	number := 1
	for _, l := range f.lines {
		text := t.withWholePathsIn(f, l)
		out.WriteString(strings.Repeat("\n", l.number-number) + text + "\n")
		number = l.number + strings.Count(text, "\n") + 1
	}
	return out.String()
}

func (t *tree) withWholePathsIn(f *file, l line) string {
	if l.directive == "" {
		return l.text
	}
	if h, literal := parseHeader(l.operand); literal && l.includes() {
		found, err := t.find(f, h)
		switch {
		case err == nil:
			return "#" + l.directive + ` "` + root + found.name + `"`
		case t.leavesToDriver(h, err):
			return l.text
		}
		return includeError(h, err)
	}
	return hasInclude.ReplaceAllStringFunc(l.text, func(match string) string {
		head := hasInclude.FindStringSubmatch(match)[1]
		h, literal := parseHeader(match[len(head):])
		if !literal {
			return match
		}
		found, err := t.find(f, h)
		switch {
		case t.leavesToDriver(h, err):
			return match
		case missing(err):
			return head + `"` + root + `../absent"`
		case err != nil: // it is there, and an #include of it says what is wrong
			found = f
		}
		return head + `"` + root + found.name + `"`
	})
}

func (m *mirror) digest() []byte {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		fmt.Fprintf(sum, "%q%q", name, m.files[name])
	}
	return sum.Sum(nil)
}
