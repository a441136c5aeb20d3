module github.com/clgo-dev/clgo/examples/pagerank

go 1.24.0

replace github.com/clgo-dev/clgo => ../..

require (
	github.com/clgo-dev/clgo v0.0.0-00010101000000-000000000000
	golang.org/x/text v0.30.0
	gonum.org/v1/gonum v0.17.0
)

require github.com/x448/float16 v0.8.4 // indirect
