module github.com/clgo-dev/clgo/examples/search

go 1.25

replace (
	github.com/clgo-dev/clgo => ../..
	github.com/clgo-dev/clgo/examples/serve => ../serve
)

require (
	github.com/clgo-dev/clgo v0.0.0-00010101000000-000000000000
	github.com/clgo-dev/clgo/examples/serve v0.0.0-00010101000000-000000000000
	github.com/prometheus/client_golang v1.23.2
	github.com/x448/float16 v0.8.4
)

require (
	github.com/beorn7/perks v1.0.1 // indirect
	github.com/cespare/xxhash/v2 v2.3.0 // indirect
	github.com/munnerz/goautoneg v0.0.0-20191010083416-a7dc8b61c822 // indirect
	github.com/prometheus/client_model v0.6.2 // indirect
	github.com/prometheus/common v0.66.1 // indirect
	github.com/prometheus/procfs v0.16.1 // indirect
	go.yaml.in/yaml/v2 v2.4.2 // indirect
	golang.org/x/sys v0.35.0 // indirect
	golang.org/x/text v0.34.0 // indirect
	google.golang.org/protobuf v1.36.8 // indirect
)
