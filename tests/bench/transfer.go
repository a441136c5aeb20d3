package main

import (
	"bytes"
	"crypto/rand"
	"log"

	"github.com/clgo-dev/clgo/cl"
)

func init() { suites["transfer"] = benchTransfer }

func benchTransfer(d *cl.Device) {
	const size = 256 << 20
	q := must(d.Open())
	defer q.Release()
	buffer := must(cl.NewBuffer[byte](q.Context(), size))
	defer buffer.Release()
	pinned := must(cl.NewPinned[byte](q.Context(), size))
	defer pinned.Release()
	data := make([]byte, size)
	must(rand.Read(data))

	for _, memory := range []struct {
		name         string
		ours, theirs []byte
	}{
		{"a slice", make([]byte, size), make([]byte, size)},
		{"pinned memory", pinned.Slice(), plainPinned(size)},
	} {
		copy(memory.ours, data)
		copy(memory.theirs, data)
		compare("Upload 256 MiB from "+memory.name, 1, func() { check(buffer.Write(ctx, q, 0, memory.ours)) },
			"C", func() { plainTransfer(memory.theirs, true) }, asBandwidth(size))
		clear(memory.ours)
		compare("Download 256 MiB to "+memory.name, 1, func() { check(buffer.Read(ctx, q, 0, memory.ours)) },
			"C", func() { plainTransfer(memory.theirs, false) }, asBandwidth(size))
		if !bytes.Equal(memory.ours, data) {
			log.Fatal("the data did not come back")
		}
	}
}
