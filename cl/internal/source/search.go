package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// A tree is the files of one build, and where includes are looked for in them.
type tree struct {
	fsys    fs.FS
	files   map[string]*file // those read so far
	folders []string         // the root, and then the folders of -I flags that lie in fsys
	outside bool             // whether an -I flag names a folder that does not
}

var includeFlag = regexp.MustCompile(`(^|\s)-I\s*(?:"([^"]*)"|(\S+))`)

// MapIncludeFolders replaces the folder of each -I flag with what change returns for it.
func MapIncludeFolders(flags string, change func(folder string) string) string {
	return includeFlag.ReplaceAllStringFunc(flags, func(flag string) string {
		m := includeFlag.FindStringSubmatch(flag)
		return m[1] + includeFlagFor(change(m[2]+m[3]))
	})
}

func includeFlagFor(folder string) string {
	if strings.ContainsAny(folder, " \t") {
		return `-I "` + folder + `"`
	}
	return "-I " + folder
}

func newTree(fsys fs.FS, flags string) *tree {
	t := &tree{fsys: fsys, files: map[string]*file{}, folders: []string{"."}}
	for _, m := range includeFlag.FindAllStringSubmatch(flags, -1) {
		folder := path.Clean(withSlashes(m[2] + m[3]))
		if info, err := fs.Stat(fsys, folder); err == nil && info.IsDir() {
			t.folders = append(t.folders, folder)
		} else {
			t.outside = true
		}
	}
	return t
}

func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func (t *tree) open(name string) (*file, error) {
	if f := t.files[name]; f != nil {
		return f, nil
	}
	r, err := t.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	f, err := parse(name, r)
	if err != nil {
		return nil, err
	}
	f.ordinal = len(t.files)
	t.files[name] = f
	return f, nil
}

// A header is the operand of an #include that is no macro.
type header struct {
	name   string
	quoted bool
}

const headerPattern = `(?:"([^"]+)"|<([^>]+)>)`

var headerOperand = regexp.MustCompile(`^` + headerPattern)

func parseHeader(operand string) (h header, ok bool) {
	m := headerOperand.FindStringSubmatch(operand)
	if m == nil {
		return h, false
	}
	return header{withSlashes(m[1] + m[2]), m[1] != ""}, true
}

var absolutePath = regexp.MustCompile(`^(/|[A-Za-z]:/)`)

func (h header) absolute() bool { return absolutePath.MatchString(h.name) }

// find opens the file that from means by a header.
func (t *tree) find(from *file, h header) (f *file, err error) {
	folders := t.folders
	if h.quoted {
		folders = append([]string{path.Dir(from.name)}, folders...)
	}
	err = fs.ErrNotExist
	for i := 0; i < len(folders) && missing(err) && !h.absolute(); i++ {
		f, err = t.open(path.Join(folders[i], h.name))
	}
	return f, err
}

func missing(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) }

// leavesToDriver reports whether a header that find has failed on may lie outside the tree.
func (t *tree) leavesToDriver(h header, err error) bool {
	return missing(err) && (h.absolute() || t.outside)
}

// includeError is the line that stands for an #include that find has failed on.
func includeError(h header, err error) string {
	if missing(err) {
		return errorLine("%s: file not found under the root of the includes", h.name)
	}
	return errorLine("%v", err)
}

// errorLine is a directive that fails the build, unless it is in a dead branch.
func errorLine(format string, args ...any) string {
	return fmt.Sprintf("#error %q", strings.ReplaceAll(fmt.Sprintf(format, args...), `"`, "'"))
}
