module github.com/clgo-dev/clgo

go 1.24.0

require (
	github.com/x448/float16 v0.8.4 // indirect
	golang.org/x/text v0.30.0 // indirect
)
