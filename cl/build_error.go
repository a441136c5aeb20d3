package cl

import "github.com/clgo-dev/clgo/cl/internal/source"

// A BuildError is the compiler's whole log for a build, compile or link that failed.
type BuildError string

// Error includes the log.
func (e BuildError) Error() string { return "the program does not compile:\n" + string(e) }

// Is matches the three statuses that a compiler's failure can have.
func (e BuildError) Is(target error) bool {
	return target == ErrBuildProgramFailure || target == ErrCompileProgramFailure || target == ErrLinkProgramFailure
}

// A Diagnostic is one of the compiler's messages. Lines and columns count from 1.
type Diagnostic struct {
	File         string // "<source>" for the text given to Build
	Line, Column int
	Severity     string // "error", "warning" or "note"
	Message      string
}

// String formats the message as editors read it: "file:line:column: severity: message".
func (d Diagnostic) String() string { return source.Diagnostic(d).String() }

// Diagnostics returns the messages in the log that have a position. Any log can be converted to a
// BuildError for this, such as one with warnings from [Program.BuildLog].
func (e BuildError) Diagnostics() []Diagnostic {
	var all []Diagnostic
	for _, d := range source.ParseLog(string(e)) {
		all = append(all, Diagnostic(d))
	}
	return all
}
