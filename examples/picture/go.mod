module github.com/clgo-dev/clgo/examples/picture

go 1.24.0

replace github.com/clgo-dev/clgo => ../..

require (
	github.com/bep/imagemeta v0.12.0
	github.com/clgo-dev/clgo v0.0.0-00010101000000-000000000000
)

require golang.org/x/text v0.30.0 // indirect
