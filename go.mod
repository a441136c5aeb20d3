module github.com/clgo-dev/clgo

go 1.24.0

require (
	github.com/x448/float16 v0.8.4
	golang.org/x/text v0.30.0
	gonum.org/v1/gonum v0.17.0
)
