package edgelist

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/clgo-dev/clgo/internal/check"
	"golang.org/x/text/encoding/unicode"
)

// spell writes a graph like "a>b b>c*2", where 2 is a weight.
func spell(g *Graph) string {
	var edges []string
	for i, weight := range g.Weights {
		edge := g.Names[g.Sources[i]] + ">" + g.Names[g.Targets[i]]
		if weight != 1 {
			edge += fmt.Sprint("*", weight)
		}
		edges = append(edges, edge)
	}
	return strings.Join(edges, " ")
}

// reads checks a text's edges. It hands over a byte at a time, so that reads end everywhere.
func reads(t *testing.T, text string, o Options, want string) {
	t.Helper()
	g, _, err := Read(iotest.OneByteReader(strings.NewReader(text)), o)
	if err != nil {
		t.Errorf("%q: %v", text, err)
	} else if got := spell(g); got != want {
		t.Errorf("%q: got %s, want %s", text, got, want)
	}
}

func TestEveryWayToSaveATableGivesTheSameEdges(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			return check.Must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text))
		}
	}
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	prefix := func(start string) func(string) string { return func(text string) string { return start + text } }
	changes := []func(string) string{
		strings.TrimSpace, utf16(unicode.LittleEndian), utf16(unicode.BigEndian),
		replace("\n", "\r\n"), replace("\n", "\r"), replace("\n", "\r\r\n"), replace("\n", "\n\n \t\n"),
		replace("\n", "  \n  "), replace("\n", "\n  # an \"odd, comment;\n%another\n"),
		prefix("\uFEFF"), prefix("# Nodes: 3 Edges: 3\n# FromNodeId\tToNodeId\n"), prefix("% asym unweighted\n"),
	}
	for _, separator := range []string{"\t", " ", ",", ";", "   ", " \t ", ", ", " , ", ",\t", "\t\t"} {
		for _, header := range []string{"", "source|target\n"} {
			for body, want := range map[string]string{"1|2\n2|30\n1|30\n": "1>2 2>30 1>30", "Zoë|東京\n東京|C#\nZoë|C#\n": "Zoë>東京 東京>C# Zoë>C#"} {
				text := strings.ReplaceAll(header+body, "|", separator)
				for _, change := range changes {
					reads(t, change(text), Options{}, want)
				}
			}
		}
	}
}

func TestFilesThatNeedNoFlags(t *testing.T) {
	for _, c := range [][2]string{
		// Names.
		{"New York,Los Angeles\nLos Angeles,St. Paul", "New York>Los Angeles Los Angeles>St. Paul"},
		{"Lee, Ann\tRoy, Bo\nRoy, Bo\tCy", "Lee, Ann>Roy, Bo Roy, Bo>Cy"},
		{`"Lee, Ann" "5"" disk"` + "\n" + `Bo  "Lee, Ann"`, `Lee, Ann>5" disk Bo>Lee, Ann`},
		{"a Paris,_Texas\na b\nb c", "a>Paris,_Texas a>b b>c"},
		{"\"#go\",a\na,#gpu\n# a comment", "#go>a a>#gpu"},
		{"7 07\n7 7\n7 7", "7>07 7>7 7>7"},
		{"a Zoë\nZoe\u0308 b", "a>Zoë Zoë>b"},
		// Separators and spare cells.
		{"sep=|\na,x|b\nb|c", "a,x>b b>c"},
		{"a,b,,\nb,c,,\n,,,\n", "a>b b>c"},
		{",a,b\n,b,c", "a>b b>c"},
		{"1 2\t1 946684800\n2\t3\t1\t946684801", "1>2 2>3"},
		{"a b # first, and best\nb c", "a>b b>c"},
		{"from;to;cost\na;b;0,5\nb;c;1,5", "a>b b>c"},
		{"from,to,note\na,b,\"two\nlines\"\nb,c", "a>b b>c"},
		// Headers.
		{"Target,Source\na,b", "b>a"},
		{"FromNodeId\tToNodeId\n0\t1", "0>1"},
		{"id,Dst Node,src_node,Weight\n9,a,b,2.5", "b>a*2.5"},
		{",from,to\n0,a,b\n1,b,c", "a>b b>c"},
		{"protein2 protein1 score\nTP53 MDM2 999", "MDM2>TP53"},
		{"paper reference\n1 2\n3 4", "1>2 3>4"},
		{"cited,paper\n1,2", "2>1"},
		{"boss,worker,weight\nann,bo,3", "ann>bo*3"},
		{"Links in May\n\nsource,target\na,b\nb,c", "a>b b>c"},
		{"from to\na b\n\uFEFFfrom to\nb c", "a>b b>c"},
		// First rows that are edges.
		{"ann bo", "ann>bo"},
		{"1 2\n3 4", "1>2 3>4"},
		{"n1 n2\nn3 n4", "n1>n2 n3>n4"},
		{"root 1\n1 2\n1 3", "root>1 1>2 1>3"},
		{"go from\nfrom to\nto go", "go>from from>to to>go"},
	} {
		reads(t, c[0], Options{}, c[1])
	}
}

func TestDoubtfulFilesStopAndTheFlagThatIsNamedSettlesThem(t *testing.T) {
	for _, c := range []struct {
		text, cause, flag string
		options           Options
		want              string
	}{
		{"boss,worker\nann,bo", `line 1, ["boss" "worker"], could be a header`, "-header yes", Options{Header: "yes"}, "ann>bo"},
		{"cy,di\nann,bo", "could be a header", "-header no", Options{Header: "no"}, "cy>di ann>bo"},
		{"0,1\nann,bo", "could be a header", "-header yes", Options{Header: "yes"}, "ann>bo"},
		{"from to\nto go", "looks like a header", "-header no", Options{Header: "no"}, "from>to to>go"},
		{"node1 node2\nnode3 node4", "looks like a header", "-header no", Options{Header: "no"}, "node1>node2 node3>node4"},
		{"Team A,Team B\nTeam C,Team D", "looks like a header", "-header yes", Options{Header: "yes"}, "Team C>Team D"},
		{"my links\nfrom to\n1 2", `line 2, ["from" "to"], looks like`, "-header no", Options{Header: "no"}, "my>links from>to 1>2"},
		{"source target", "no edges under it", "-header no", Options{Header: "no"}, "source>target"},
		{"id,user,film\n1,5,6", "which columns", "-columns", Options{Columns: "User,film"}, "5>6"},
		{"a b\n\nb New York", `line 3, ["b" "New" "York"], has 3 cells`, "-columns 1,2", Options{Columns: "1,2"}, "a>b b>New"},
		{"a b {'w': 1}\nb c {}", "has 3 cells, but line 1 has 4", "-columns 1,2", Options{Columns: "1,2"}, "a>b b>c"},
		{"a\tb\nb\tc\nc d", `line 3, ["c d"], lacks a name`, "-separator", Options{Separator: "space"}, "a>b b>c c>d"},
		{"a|b\nb|c", "lacks a source or a target", "-separator", Options{Separator: "|"}, "a>b b>c"},
		{"a;b;0,5", "both commas and semicolons", "-separator semicolon", Options{Separator: "semicolon"}, "a>b"},
		{"from;to;weight\na;b;0,5", `line 2 has the weight "0,5"`, "-decimal-comma", Options{DecimalComma: true}, "a>b*0.5"},
		{"from,to,weight\na,b,-1", `weight "-1"`, "-weight none", Options{Weight: "none"}, "a>b"},
		{"a,#go\n#go,b", `line 2 starts with #`, "-comments none", Options{Comments: "none"}, "a>#go #go>b"},
		{"#go,#gpu", "only comments", "-comments none", Options{Comments: "none"}, "#go>#gpu"},
		{"%%MatrixMarket matrix\n2 2 1\n1 2 5", "Matrix Market", "-header yes -columns 1,2", Options{Header: "yes", Columns: "1,2", Weight: "3"}, "1>2*5"},
	} {
		_, _, err := Read(strings.NewReader(c.text), Options{})
		check.Fails(t, err, nil, c.cause, c.flag)
		reads(t, c.text, c.options, c.want)
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	many := strings.Repeat("a,b\r\n# comment\r\n", 2*sampleSize)
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{"\n \n", Options{}, "it has no edges"},
		{"a,b\nZo\xeb,b", Options{}, `line 2, "Zo\xeb,b", is not text in UTF-8`},
		{"a\x00,\x00b\x00", Options{}, "is not text in UTF-8"},
		{"a,b\n" + strings.Repeat("x", maxLineBytes), Options{}, "line 2 is longer than 1 MiB"},
		{"a,b\n\"c,d\ne,f\n", Options{}, "line 2 opens a quote"},
		{"a,b\n\"c,d\ne\",f\n", Options{}, "runs over several lines"},
		{many + "5\" disk,b\na,b", Options{}, `line 4001, "5\" disk,b", has a stray quote`},
		{many + ",b", Options{}, `line 4001, ["" "b"], lacks a name`},
		{many + "Lee, Ann,b", Options{}, "has 3 cells, but line 1 has 2"},
		{"a b NaN", Options{Weight: "3"}, `weight "NaN"`},
		{"a b 1.234", Options{Weight: "3", DecimalComma: true}, `weight "1.234"`},
		{"a b", Options{Weight: "3"}, `no column "3"`},
		{"a b", Options{Weight: "2"}, "lacks a source or a target"},
		{"from to\na b", Options{Columns: "from,too"}, `no column "too"`},
		{"a b", Options{Columns: "1,1"}, "needs different columns"},
		{"a b", Options{Columns: "1"}, "is not two columns"},
		{"a b", Options{Header: "true"}, "neither yes nor no"},
		{"a b", Options{Separator: "tabs"}, "cannot be a separator"},
		{"a b", Options{Comments: "no"}, "neither none nor"},
	} {
		_, _, err := Read(strings.NewReader(c.text), c.options)
		check.Fails(t, err, nil, c.want)
	}
}

func TestNotesTellWhatWasDecided(t *testing.T) {
	for text, want := range map[string][]string{
		"Links\n# May\nto,from,weight,year\nann,Ann,2,1999\nto,from,weight,year\n": {
			"the separator is comma, and line 3 is a header",
			`edges run from column 2 ("from") to column 1 ("to"), the first from "Ann" to "ann"`,
			`weights are in column 3 ("weight")`,
			`ignored: column 4 ("year"); -weight takes weights from a column`,
			"comments skipped: 1",
			"lines skipped above the header: 1",
			"repeats of the header skipped: 1",
			`warning: "Ann" and "ann" are different nodes, since names must match exactly`,
		},
		"1 2 0.5\n2 NA 3\n#N/A 1 1\n": {
			"the separator is space, and line 1 is an edge, not a header",
			`edges run from column 1 to column 2, the first from "1" to "2"`,
			"ignored: column 3; -weight takes weights from a column",
			"comments skipped: 1",
			`warning: line 3, "#N/A 1 1", was skipped as a comment; -comments none reads such lines as edges`,
			`warning: "NA" is a node, though nearly all others are numbers`,
		},
	} {
		_, notes, err := Read(strings.NewReader(text), Options{})
		check.OK(t, err)
		check.Equal(t, notes, want)
	}
}

func TestNamesThatLookAlikeAreFound(t *testing.T) {
	for pair, alike := range map[[2]string]bool{
		{"7.0", "7"}: true, {"07", "7e0"}: true, {"７", "7"}: true, {"Ann", "ANN."}: true, {"a\u00a0b", "a  b"}: true,
		{"70", "7"}: false, {"Ann", "Anna"}: false, {"1234567890123456789", "1234567890123456788"}: false,
	} {
		var g Graph
		g.Add(pair[0], pair[1], 1)
		if name, twin := lookalikes(&g); alike != (pair == [2]string{name, twin}) {
			t.Errorf("%q: got %q and %q", pair, name, twin)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Links\nsep=;\nto;from;weight\n\"a\"\"\";b;2\r# c\n")
	f.Add("1 2\t3 # four\n2 3 4\n")
	f.Fuzz(func(t *testing.T, text string) {
		g, _, err := Read(strings.NewReader(text), Options{})
		if err == nil && (len(g.Sources) == 0 || g.has("")) {
			t.Errorf("got the edges %q", spell(g))
		}
	})
}
