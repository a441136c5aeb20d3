module github.com/clgo-dev/clgo/examples/kmeans

go 1.24.0

replace (
	github.com/clgo-dev/clgo => ../..
	github.com/clgo-dev/clgo/examples/picture => ../picture
)

require (
	github.com/clgo-dev/clgo v0.0.0-00010101000000-000000000000
	github.com/clgo-dev/clgo/examples/picture v0.0.0-00010101000000-000000000000
)

require (
	github.com/bep/imagemeta v0.12.0 // indirect
	github.com/x448/float16 v0.8.4 // indirect
	golang.org/x/text v0.30.0 // indirect
)
