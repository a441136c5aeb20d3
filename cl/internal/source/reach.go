package source

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A reach is the files that a build could read, found without expanding a macro.
//
// Whatever a macro expands to is made of the words in the directives and the flags. So a file or
// folder can be named only if its name can be spelled with those words. That takes in a few files
// too many, and leaves out the rest of a large repository.
type reach struct {
	*tree
	words      map[string]bool
	scanned    map[*file]bool
	listings   map[string][]string // for each folder that can be named, its entries not yet taken
	unreadable map[string]error
	bytes      int

	macroFolders map[string]bool // those of the files that name a header by a macro
}

var (
	wordPattern = regexp.MustCompile(`[\pL\pN_]+`)
	hasInclude  = regexp.MustCompile(`(__has_include(?:_next)?\s*\(\s*)` + headerPattern + `?`)
)

func findReach(t *tree, options Options) (*reach, error) {
	r := &reach{
		tree: t, words: map[string]bool{}, scanned: map[*file]bool{}, listings: map[string][]string{},
		unreadable: map[string]error{}, macroFolders: map[string]bool{},
	}
	r.learn(options.text())
	for size := -1; size != r.size(); {
		size = r.size()
		for _, name := range slices.Sorted(maps.Keys(r.files)) {
			r.scan(r.files[name])
		}
		if len(r.macroFolders) > 0 || hasInclude.MatchString(options.text()) {
			if err := r.takeWhatCanBeSpelled(); err != nil {
				return nil, err
			}
		}
		if err := r.checkLimits(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *reach) size() int { return len(r.files) + len(r.listings) + len(r.scanned) }

func (r *reach) checkLimits() error {
	if r.bytes > maxBytes {
		return errTooLarge
	}
	if len(r.files)+len(r.listings) > maxIncludes {
		return fmt.Errorf("the includes could name more than %d files and folders", maxIncludes)
	}
	return nil
}

func (r *reach) learn(text string) {
	for _, word := range wordPattern.FindAllString(text, -1) {
		r.words[strings.ToLower(word)] = true // some file systems ignore case
	}
}

// scan learns a file's words, and opens the headers that it names outright.
func (r *reach) scan(f *file) {
	if r.scanned[f] || r.checkLimits() != nil {
		return
	}
	r.scanned[f] = true
	r.bytes += len(f.text)
	for _, l := range f.lines {
		if l.directive == "" {
			continue
		}
		r.learn(l.operand)
		var operands []string
		if l.includes() {
			operands = append(operands, l.operand)
		}
		for _, m := range hasInclude.FindAllStringSubmatch(l.operand, -1) {
			operands = append(operands, m[0][len(m[1]):])
		}
		for _, operand := range operands {
			h, literal := parseHeader(operand)
			if literal {
				_, _ = r.find(f, h) // the copy reports a failure, if the include is live
			}
			if !literal || l.searchesOn() {
				r.macroFolders[path.Dir(f.name)] = true
			}
		}
	}
}

// spells reports whether each word of a name is known words and digits, pasted together.
func (r *reach) spells(name string) bool {
	for _, word := range wordPattern.FindAllString(strings.ToLower(name), -1) {
		spelled := make([]bool, len(word)+1) // for each length, whether the word's start is
		spelled[0] = true
		for end := 1; end <= len(word); end++ {
			// The compiler's own macros can give any number.
			spelled[end] = spelled[end-1] && word[end-1] >= '0' && word[end-1] <= '9'
			for start := 0; start < end && !spelled[end]; start++ {
				spelled[end] = spelled[start] && r.words[word[start:end]]
			}
		}
		if !spelled[len(word)] {
			return false
		}
	}
	return true
}

// list notes the entries of a folder, and of those above it, which ".." can name.
func (r *reach) list(folder string) error {
	if _, listed := r.listings[folder]; listed {
		return nil
	}
	entries, err := fs.ReadDir(r.fsys, folder)
	if err != nil {
		return fmt.Errorf("an #include names a macro, so the folders must be listed: %w", err)
	}
	r.listings[folder] = nil
	for _, entry := range entries {
		r.listings[folder] = append(r.listings[folder], entry.Name())
	}
	return r.list(path.Dir(folder))
}

func (r *reach) takeWhatCanBeSpelled() error {
	for _, folder := range slices.Concat(r.folders, slices.Sorted(maps.Keys(r.macroFolders))) {
		if err := r.list(folder); err != nil {
			return err
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(r.listings)) {
		var left []string
		for _, entry := range r.listings[folder] {
			if r.spells(entry) {
				r.take(path.Join(folder, entry))
			} else {
				left = append(left, entry)
			}
		}
		r.listings[folder] = left
	}
	return nil
}

// take adds a file or folder. It may well have nothing to do with the build, so it cannot fail.
func (r *reach) take(name string) {
	info, err := fs.Stat(r.fsys, name)
	switch {
	case err != nil || r.checkLimits() != nil || strings.ContainsAny(name, "\"\n"):
	case info.IsDir():
		_ = r.list(name)
	case info.Mode().IsRegular():
		if f, err := r.open(name); err != nil {
			r.unreadable[name] = err
		} else {
			r.scan(f)
		}
	}
}
