package source

import (
	"cmp"
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

// driverName is what every driver's log calls a unit.
const driverName = "<kernel>"

// A LineMap says where each line of a unit came from. Its zero value changes nothing.
type LineMap struct {
	runs   []run
	lines  int
	prefix string // the folder from which the driver read the files, if it did
}

// A run is consecutive lines of one file.
type run struct {
	start  int // in the unit
	name   string
	number int // in the file
}

func (m *LineMap) add(name string, number, count int) {
	next := m.lines + 1
	m.lines += count
	if n := len(m.runs); n > 0 && m.runs[n-1].name == name && m.runs[n-1].number+next-m.runs[n-1].start == number {
		return
	}
	m.runs = append(m.runs, run{next, name, number})
}

// locate returns the file and line behind a line of the unit.
func (m LineMap) locate(line int) (name string, number int) {
	i := sort.Search(len(m.runs), func(i int) bool { return m.runs[i].start > line }) - 1
	if i < 0 {
		return driverName, line
	}
	return m.runs[i].name, m.runs[i].number + line - m.runs[i].start
}

// Oclgrind keeps its own name for the unit.
var position = regexp.MustCompile(`(?m)(?:` + driverName + `|^input\.cl):\d{1,9}`)

// Rewrite replaces the unit's positions in a log with those in the user's files.
func (m LineMap) Rewrite(log string) string {
	if len(m.runs) == 0 {
		return log
	}
	log = position.ReplaceAllStringFunc(log, func(match string) string {
		_, digits, _ := strings.Cut(match, ":")
		line, _ := strconv.Atoi(digits)
		name, number := m.locate(line)
		return fmt.Sprintf("%s:%d", name, number)
	})
	return strings.ReplaceAll(log, m.prefix, "")
}

// A Diagnostic is one of a compiler's messages.
type Diagnostic struct {
	File         string
	Line, Column int
	Severity     string
	Message      string
}

func (d Diagnostic) String() string {
	return fmt.Sprintf("%s:%d:%d: %s: %s", d.File, d.Line, d.Column, d.Severity, d.Message)
}

// PoCL puts the severity first, and adds where a macro was spelled. Others write as clang does.
var message = regexp.MustCompile(`^(?:(error|warning|note): )?(\S.*?):(\d{1,9}):(\d{1,9})(?: <Spelling=.*?:\d+:\d+>)?: ` +
	`(?:(?:fatal )?(error|warning|note): )?(.*)$`)

// ParseLog returns the messages of a log that have a position.
func ParseLog(log string) []Diagnostic {
	var all []Diagnostic
	for text := range strings.Lines(log) {
		m := message.FindStringSubmatch(strings.TrimRight(text, "\r\n"))
		if m == nil || m[1]+m[5] == "" {
			continue
		}
		d := Diagnostic{File: m[2], Severity: cmp.Or(m[1], m[5]), Message: m[6]}
		d.Line, _ = strconv.Atoi(m[3])
		d.Column, _ = strconv.Atoi(m[4])
		all = append(all, d)
	}
	return all
}
