// Package source turns kernel files into one text for the driver, and the driver's log back into
// positions in those files. Drivers differ too much over -I, -D and #line to leave it to them.
//
// It is no preprocessor. Where only the compiler can tell which file is included, the driver reads
// copies of the files instead: see mirror.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of one unit.
const (
	maxBytes    = 16 << 20 // of all files together, each counted every time that it is expanded
	maxDepth    = 64
	maxIncludes = 10000
)

// textName stands for source that came from no file.
const textName = "<source>"

// A Define is a macro. Its value is a number, a bool or a line of source.
type Define struct {
	Name  string
	Value any
}

// Options are what a build adds to its files.
type Options struct {
	Defines []Define
	Flags   string
}

// text is all that the options give the preprocessor.
func (o Options) text() string {
	text := includeFlag.ReplaceAllString(o.Flags, "")
	for _, d := range o.Defines {
		text += fmt.Sprintf("\n%s %v", d.Name, d.Value)
	}
	return text
}

// A Unit is what the driver compiles.
type Unit struct {
	Text   string // differs for units that can compile differently, unless they are Open
	Lines  LineMap
	Open   bool    // the driver may read files that the unit does not have
	mirror *mirror // the files that it has, unless they are in Text
}

// Followed is the unit with more code at its end.
func (u Unit) Followed(code string) *Unit {
	u.Text += code
	return &u
}

// Shown is Text for people, with the names that the files have in their file system.
func (u *Unit) Shown() string { return strings.ReplaceAll(u.Text, root, "") }

// Joined reports whether Text is all of the unit's source.
func (u *Unit) Joined() bool { return !u.Open && u.mirror == nil }

// FromText makes a unit of text, and leaves its includes to the driver.
func FromText(text string, options Options) (*Unit, error) {
	f, err := parse(textName, strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return join(nil, f, options)
}

// FromFS makes a unit of a file and all that it includes.
func FromFS(fsys fs.FS, name string, options Options) (*Unit, error) {
	if fsys == nil {
		return nil, errors.New("the file system is nil")
	}
	t := newTree(fsys, options.Flags)
	main, err := t.open(path.Clean(name))
	if err != nil {
		return nil, err
	}
	unit, err := join(t, main, options)
	if errors.Is(err, errUnsafe) {
		return mirrored(t, main, options)
	}
	return unit, err
}

var errTooLarge = fmt.Errorf("the source and its includes exceed %d MiB", maxBytes>>20)

func read(name string, r io.Reader) (string, error) {
	// A byte-order mark selects UTF-16. Other encodings survive in comments, which are dropped.
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, maxBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxBytes:
		return "", errTooLarge
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimRight(string(data), "\x00"))
	if strings.Contains(text, "\x00") {
		return "", fmt.Errorf("%s has NUL bytes; save it as UTF-8, or as UTF-16 with a byte-order mark", name)
	}
	return text, nil
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

var macroHead = regexp.MustCompile(`^[A-Za-z_]\w*(\([\w, ]*\))?$`)

// IsIdentifier reports whether name can name a type or field.
func IsIdentifier(name string) bool { return identifier.MatchString(name) }

// line formats the macro's definition, which cannot reach past its own line.
func (d Define) line() (string, error) {
	if !macroHead.MatchString(d.Name) {
		return "", fmt.Errorf("the macro name %q is not an identifier, or one with parameters", d.Name)
	}
	var text string
	switch v := reflect.ValueOf(d.Value); {
	case v.CanInt():
		text = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		text = strconv.FormatUint(v.Uint(), 10) + "U"
	case v.CanFloat():
		text = floatLiteral(v.Float(), v.Type().Bits())
	case v.Kind() == reflect.Bool:
		text = map[bool]string{false: "0", true: "1"}[v.Bool()]
	case v.Kind() == reflect.String:
		text = strings.TrimSpace(v.String())
		_, closed := blankComments(text)
		if !closed || strings.ContainsAny(text, "\n\r\x00") || strings.HasSuffix(text, `\`) || strings.HasSuffix(text, "??/") {
			return "", fmt.Errorf("the value of the macro %s does not end on its own line: %q", d.Name, text)
		}
	default:
		return "", fmt.Errorf("the value of the macro %s is a %T; pass a number, a bool or a string", d.Name, d.Value)
	}
	return "#define " + d.Name + " " + text, nil
}

func floatLiteral(x float64, bits int) string {
	switch {
	case math.IsNaN(x):
		return "NAN"
	case math.IsInf(x, 1):
		return "INFINITY"
	case math.IsInf(x, -1):
		return "-INFINITY"
	case bits == 32:
		return strconv.FormatFloat(x, 'e', -1, 32) + "f"
	}
	return strconv.FormatFloat(x, 'e', -1, 64)
}
