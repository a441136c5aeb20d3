// Package edgelist reads a graph from text that has an edge on each line, as people and programs
// write such files. It says what it decided about a file, and stops where it would have to guess.
//
// The comment of the pagerank command describes the format, and messages name that command's flags.
//
// Reading has these stages, each in a file of its own:
//
//	lines.go      bytes to lines, without comments
//	separator.go  what parts the cells, judged by the first lines
//	table.go      lines to rows of cells, by encoding/csv
//	header.go     whether the first row is a header
//	layout.go     which columns hold what
//	read.go       rows to edges
//	doubts.go     checks of those decisions against the whole graph
//	notes.go      what to tell the user
package edgelist
