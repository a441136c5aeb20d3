package docs

import (
	_ "embed"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

//go:embed numpy_rows_test.go
var rowsFile string

// rowCode is the text of a row's two cells.
type rowCode struct{ numpy, clgo string }

// tablesCode is the code of the tables, as the page has it or as the test has it.
type tablesCode struct {
	setup []string // the statements that make the example arrays
	rows  map[string][]rowCode
}

func TestTheNumPyTablesAreTheTestedCode(t *testing.T) {
	page, tested := pageOfTables(t), sourceOfTables(t)
	check.Equal(t, page.setup, tested.setup)
	headings := slices.Sorted(slices.Values(slices.Concat(movingTables, searchingTables, computingTables)))
	check.Equal(t, slices.Sorted(maps.Keys(page.rows)), headings)
	check.Equal(t, slices.Sorted(maps.Keys(tested.rows)), headings)
	for _, heading := range headings {
		for _, r := range page.rows[heading] {
			if !slices.Contains(tested.rows[heading], r) {
				t.Errorf("%s: no test has the row %s | %s", heading, r.numpy, r.clgo)
			}
		}
		for _, r := range tested.rows[heading] {
			if !slices.Contains(page.rows[heading], r) {
				t.Errorf("%s: the page lacks the row %s | %s", heading, r.numpy, r.clgo)
			}
		}
	}
}

// tableRow matches a row whose first cell starts with code, and whose second is nothing but code.
var tableRow = regexp.MustCompile("^\\| `([^`]+)`[^|]* \\| `([^`]+)` \\|$")

// pageOfTables reads the section "From NumPy" of the manual.
func pageOfTables(t *testing.T) tablesCode {
	page := string(check.Must(os.ReadFile("../../docs/arrays.md")))
	_, section, _ := strings.Cut(page, "\n## From NumPy\n")
	section, _, _ = strings.Cut(section, "\n## ")

	code := tablesCode{rows: map[string][]rowCode{}}
	heading := ""
	for _, line := range strings.Split(section, "\n") {
		cells := tableRow.FindStringSubmatch(line)
		switch {
		case strings.HasPrefix(line, "### "):
			heading = strings.TrimPrefix(line, "### ")
		case cells != nil:
			code.rows[heading] = append(code.rows[heading], rowCode{cells[1], cells[2]})
		case line == "| NumPy | clgo |", line == "|---|---|":
		case strings.HasPrefix(line, "|"):
			t.Errorf("this row is not two cells of code: %s", line)
		case strings.Contains(line, " := "):
			code.setup = append(code.setup, strings.ReplaceAll(line, "array.", ""))
		}
	}
	return code
}

// sourceOfTables reads the source of the function tables.
func sourceOfTables(t *testing.T) tablesCode {
	file, err := parser.ParseFile(token.NewFileSet(), "", rowsFile, 0)
	check.OK(t, err)
	function := file.Decls[len(file.Decls)-1].(*ast.FuncDecl)
	setup, result := splitBody(function.Body)

	code := tablesCode{setup: setup, rows: map[string][]rowCode{}}
	for _, element := range result.(*ast.CompositeLit).Elts {
		table := element.(*ast.KeyValueExpr)
		heading := check.Must(strconv.Unquote(textOf(table.Key)))
		for _, r := range table.Value.(*ast.CompositeLit).Elts {
			fields := r.(*ast.CompositeLit).Elts
			numpy := check.Must(strconv.Unquote(textOf(fields[0])))
			statements, returned := splitBody(fields[2].(*ast.FuncLit).Body)
			if len(statements) == 0 {
				statements = []string{textOf(returned)}
			}
			code.rows[heading] = append(code.rows[heading], rowCode{numpy, strings.Join(statements, "; ")})
		}
	}
	return code
}

// splitBody returns the text of the statements before a function's return, and what it returns.
func splitBody(body *ast.BlockStmt) (statements []string, result ast.Expr) {
	last := len(body.List) - 1
	for _, statement := range body.List[:last] {
		statements = append(statements, textOf(statement))
	}
	return statements, body.List[last].(*ast.ReturnStmt).Results[0]
}

// textOf is a node's text in rowsFile, whose positions count from 1.
func textOf(node ast.Node) string { return rowsFile[node.Pos()-1 : node.End()-1] }
