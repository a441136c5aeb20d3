// Bench measures clgo beside its peers on the device that cl.Open picks, and prints a table.
//
//	bench [-json FILE] [suite...]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/clgo-dev/clgo/cl"
)

var ctx = context.Background()

// suites holds each group of benchmarks by name. A file adds its own.
var suites = map[string]func(*cl.Device){}

var jsonPath = flag.String("json", "", "a file to append each row to, as a line of JSON")

func main() {
	log.SetFlags(0)
	flag.Usage = func() {
		log.Printf("usage: bench [-json FILE] [suite...]\nsuites: %v", slices.Sorted(maps.Keys(suites)))
		flag.PrintDefaults()
	}
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(suites))
	}
	device := must(cl.FindDevice(""))
	deviceName, onGPU = device.Name(), device.Type()&cl.DeviceTypeGPU != 0
	fmt.Printf("\n%s, driver %s\n\n| Work | clgo | Peer | Peer's | Speed ratio |\n|---|---|---|---|---|\n",
		deviceName, device.DriverVersion())
	plainOpen(device, emptyKernel)
	for _, name := range names {
		if suites[name] == nil {
			flag.Usage()
			log.Fatalf("there is no suite %q", name)
		}
		suites[name](device)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
