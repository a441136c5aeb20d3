// Pagerank ranks the nodes of an edge list on the best OpenCL device. It prints the best nodes, each
// as its rank, a tab and its name. With no file it makes a graph of its own, and with "-" it reads
// standard input.
//
//	pagerank [-top 10] [-damping 0.85] [-undirected] [flags] [edges.txt]
//	gunzip -c web-Google.txt.gz | pagerank -top 0 - > ranks.tsv
//
// # The ranks
//
// A node's rank is the share of its time that a walker spends there, so the ranks sum to 1. At each
// step the walker follows an edge with the chance -damping, and otherwise jumps to any node. It picks
// among a node's edges in proportion to their weights, which are 1 unless the file has some.
//
// An edge that is listed twice counts twice. An edge from a node to itself counts like any other. From
// a node with no edges, or only those of weight 0, the walker always jumps.
//
// The steps end when one moves the ranks by no more than -tolerance in all, and it is an error if
// -steps are not enough for that. Ranks are float32 on every device, so the last of the six digits may
// be off. Nodes whose ranks print the same keep the order in which the file first names them.
//
// # The file
//
// Each line has an edge: a source's name, a target's name, and perhaps more columns. The text is
// UTF-8, or UTF-16 with a byte order mark, with any line ends. Standard error tells how it was read.
//
// The separator is a tab, a comma, a semicolon or any run of spaces and tabs. It is found from the
// first 1000 lines, unless -separator or Excel's "sep=" line gives it. A name that holds the separator
// or a quote goes in double quotes, as in CSV. Spaces around a name are dropped, and its accents are
// composed, as in Unicode's NFC. Otherwise names must match exactly. So 7 and 7.0 are two nodes, as are
// Ann and ANN, and such a pair gets a warning.
//
// Empty lines are skipped, and so are those that start with # or %. Between spaces, a lone # or % after
// an edge starts a comment too. If names start with those characters, put them in quotes or pass
// -comments none.
//
// A line with more cells than the first is an error, since a name has probably been split. So is one
// with fewer, unless there is a header. With -columns, only the cells that are used must be there.
//
// # The header
//
// The first row is a header if it names both ends in the usual words, such as source and target, from
// and to, src and dst, FromNodeId and ToNodeId, or node1 and node2. Those columns may be anywhere, in
// either order, and a few lines of caption may stand above them. The first row is also a header if it
// has only text, above a column of only numbers. Otherwise it is an edge, and edges run from the first
// column to the second. A header inside a comment is only a comment.
//
// In these cases the program stops, and asks for -header yes, -header no or -columns:
//
//   - The first row looks like a header, but its words are also nodes, or numbered like them.
//   - It looks like an edge, but neither node is in another edge, or numbered like the other nodes.
//   - It is a header with more than two columns, and does not tell which hold the edges.
//
// A header of numbers above nodes that are numbers, such as pandas's "0,1", cannot be told from an
// edge. Pass -header yes.
//
// Weights come from a column with the title "weight", or from the one that -weight gives. Other
// columns are ignored, and standard error lists them.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/pagerank/edgelist"
)

// options holds the command line.
type options struct {
	method
	input      string
	format     edgelist.Options
	top        int
	undirected bool
}

func main() {
	var o options
	flag.IntVar(&o.top, "top", 10, "how many nodes to print, or 0 for all")
	flag.Float64Var(&o.damping, "damping", 0.85, "the chance of following an edge, from 0 to below 1")
	flag.Float64Var(&o.tolerance, "tolerance", 1e-8, "stop when a step moves the ranks by no more than this in all")
	flag.IntVar(&o.maxSteps, "steps", 10000, "the most steps to take")
	flag.BoolVar(&o.undirected, "undirected", false, "let each edge run both ways")
	flag.StringVar(&o.format.Separator, "separator", "", "tab, space, comma, semicolon or one character (default: by the file)")
	flag.StringVar(&o.format.Header, "header", "", "yes if the first row is a header, or no (default: by the file)")
	flag.StringVar(&o.format.Columns, "columns", "", "the source's and the target's columns, by title or number, such as 2,1")
	flag.StringVar(&o.format.Weight, "weight", "", `the weights' column, by title or number, or none (default: the one titled "weight")`)
	flag.BoolVar(&o.format.DecimalComma, "decimal-comma", false, "weights are written like 0,5")
	flag.StringVar(&o.format.Comments, "comments", "", "the characters that start a comment, or none (default: #%)")
	flag.Parse()
	if flag.NArg() > 1 {
		fmt.Fprintln(os.Stderr, "usage: pagerank [flags] [edges.txt]; flags go first, and -h lists them")
		os.Exit(2)
	}
	o.input = flag.Arg(0)
	if err := run(os.Stdout, os.Stderr, o); err != nil {
		fmt.Fprintln(os.Stderr, "pagerank:", err)
		os.Exit(1)
	}
}

func run(result, log io.Writer, o options) error {
	if err := o.check(); err != nil {
		return err
	}
	g, notes, err := load(o.input, o.format)
	if err != nil {
		return err
	}
	for _, note := range notes {
		fmt.Fprintln(log, "pagerank:", note)
	}
	edges := len(g.Sources)
	if o.undirected {
		g.AddReverses()
	}

	q, err := cl.Open()
	if err != nil {
		return err
	}
	defer q.Release()
	engine, err := array.NewEngine(q.Context())
	if err != nil {
		return err
	}
	defer engine.Release()
	ranks, steps, err := o.rank(context.Background(), engine, g)
	if err != nil {
		return err
	}
	fmt.Fprintf(log, "pagerank: %d nodes and %d edges took %d steps on %s\n", len(ranks), edges, steps, q.Device().Name())
	return printTop(result, g.Names, ranks, o.top)
}

func (o options) check() error {
	switch {
	case o.top < 0:
		return fmt.Errorf("-top %d is less than 0", o.top)
	case !(o.damping >= 0 && o.damping < 1):
		return fmt.Errorf("-damping %v is not from 0 to below 1", o.damping)
	case !(o.tolerance >= 1e-20):
		return fmt.Errorf("-tolerance %v is not at least 1e-20", o.tolerance)
	case o.maxSteps < 1:
		return fmt.Errorf("-steps %d is less than 1", o.maxSteps)
	}
	return nil
}

// load reads an edge list, or makes a graph for an empty path.
func load(path string, format edgelist.Options) (*edgelist.Graph, []string, error) {
	switch path {
	case "":
		return web(50000), []string{"no file was given, so this is a made-up graph"}, nil
	case "-":
		return edgelist.Read(os.Stdin, format)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	g, notes, err := edgelist.Read(file, format)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return g, notes, nil
}
