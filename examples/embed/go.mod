module github.com/clgo-dev/clgo/examples/embed

go 1.27

replace github.com/clgo-dev/clgo => ../..

require (
	github.com/clgo-dev/clgo v0.0.0-00010101000000-000000000000
	github.com/nlpodyssey/safetensors v0.0.0-20250209183917-bfb01cc25f7c
	github.com/x448/float16 v0.8.4
)

require (
	github.com/gofrs/flock v0.13.0 // indirect
	github.com/gomlx/compute v0.1.34 // indirect
	github.com/gomlx/go-huggingface v0.4.41 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/mitchellh/colorstring v0.0.0-20190213212951-d06e56a500db // indirect
	github.com/pkg/errors v0.9.1 // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	github.com/schollz/progressbar/v3 v3.19.1 // indirect
	golang.org/x/sys v0.48.0 // indirect
	golang.org/x/term v0.44.0 // indirect
	golang.org/x/text v0.38.0 // indirect
)
