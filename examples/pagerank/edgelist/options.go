package edgelist

import (
	"fmt"
	"strconv"
	"strings"
)

// Options settle what a file leaves open. Those that are empty are decided by the file.
type Options struct {
	Separator    string // "tab", "space", "comma", "semicolon" or one character
	Header       string // "yes" or "no"
	Columns      string // the source's and the target's, by title or by number from 1: "2,1"
	Weight       string // a column's title or number, or "none"
	Comments     string // the characters that start a comment, or "none"
	DecimalComma bool   // weights are written like 0,5
}

func (o Options) check() error {
	switch {
	case o.Header != "" && o.Header != "yes" && o.Header != "no":
		return fmt.Errorf("-header %q is neither yes nor no", o.Header)
	case o.Columns != "" && strings.Count(o.Columns, ",") != 1:
		return fmt.Errorf("-columns %q is not two columns, such as 2,1 or citing,cited", o.Columns)
	case strings.Trim(o.commentMarks(), "#%/;!*-") != "":
		return fmt.Errorf("-comments %q is neither none nor some of the characters #%%/;!*-", o.Comments)
	}
	return nil
}

func (o Options) commentMarks() string {
	switch o.Comments {
	case "":
		return "#%"
	case "none":
		return ""
	}
	return o.Comments
}

// namesColumns reports whether a column is chosen by its title, which means that there is a header.
func (o Options) namesColumns() bool {
	for choice := range strings.SplitSeq(o.Columns+","+o.Weight, ",") {
		_, err := strconv.Atoi(strings.TrimSpace(choice))
		if err != nil && choice != "" && choice != "none" {
			return true
		}
	}
	return false
}
