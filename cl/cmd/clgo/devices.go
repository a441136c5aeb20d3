package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/clgo-dev/clgo/cl"
)

type deviceRow struct {
	Index            string   `json:"index"`
	Picked           bool     `json:"picked"`
	Name             string   `json:"name"`
	Type             string   `json:"type"`
	Platform         string   `json:"platform"`
	Version          string   `json:"version"`
	Driver           string   `json:"driver"`
	ComputeUnits     int      `json:"compute_units"`
	MemoryBytes      int64    `json:"memory_bytes"`
	MaxAllocBytes    int64    `json:"max_alloc_bytes"`
	LocalMemoryBytes int64    `json:"local_memory_bytes"`
	MaxGroupSize     int      `json:"max_group_size"`
	Extensions       []string `json:"extensions"`
}

// indexOf is the device's place, as CLGO_DEVICE takes it.
func indexOf(d *cl.Device) string {
	platforms, _ := cl.GetPlatforms()
	siblings, _ := d.Platform().GetDevices(cl.DeviceTypeAll)
	return fmt.Sprintf("%d:%d", slices.Index(platforms, d.Platform()), slices.Index(siblings, d))
}

func devicesCommand(flags *flag.FlagSet) func(io.Writer) error {
	asJSON := flags.Bool("json", false, "print JSON, with more properties")
	return func(out io.Writer) error {
		devices, err := cl.Devices()
		if err != nil {
			return err
		}
		picked, pickErr := cl.FindDevice("")
		var rows []deviceRow
		for _, d := range devices {
			rows = append(rows, deviceRow{
				indexOf(d), d == picked, d.Name(), (d.Type() &^ cl.DeviceTypeDefault).String(), d.Platform().Name(),
				d.NumericVersion().String(), d.DriverVersion(), d.MaxComputeUnits(), d.GlobalMemSize(),
				d.MaxMemAllocSize(), d.LocalMemSize(), d.MaxWorkGroupSize(), strings.Fields(d.Extensions()),
			})
		}
		if *asJSON {
			encoder := json.NewEncoder(out)
			encoder.SetIndent("", "  ")
			return cmp.Or(encoder.Encode(rows), pickErr)
		}
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "\tINDEX\tNAME\tTYPE\tUNITS\tMEMORY\tOPENCL\tPLATFORM")
		for _, r := range rows {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%.1f GiB\t%s\t%s\n", map[bool]string{true: "*"}[r.Picked],
				r.Index, r.Name, r.Type, r.ComputeUnits, float64(r.MemoryBytes)/(1<<30), r.Version, r.Platform)
		}
		return cmp.Or(table.Flush(), pickErr)
	}
}
