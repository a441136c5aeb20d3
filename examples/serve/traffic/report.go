package traffic

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// PrintRates prints a line each for a run's good answers, refusals and timeouts. The good answers go
// by a name such as "queries".
func PrintRates(out io.Writer, clients []*Client, duration time.Duration, answers string) {
	for _, kind := range []struct {
		status int
		name   string
	}{
		{http.StatusOK, answers},
		{http.StatusServiceUnavailable, "refusals"},
		{http.StatusGatewayTimeout, "timeouts"},
	} {
		var latencies []time.Duration
		for _, c := range clients {
			latencies = append(latencies, c.latencies[kind.status]...)
		}
		slices.Sort(latencies)
		n := len(latencies)
		fmt.Fprintf(out, "%.0f %s a second", float64(n)/duration.Seconds(), kind.name)
		if n > 0 {
			fmt.Fprintf(out, ", p50 %v, p99 %v", latencies[n/2], latencies[n*99/100])
		}
		fmt.Fprintf(out, " (%d with status %d)\n", n, kind.status)
	}
}

// PrintMetrics prints the threads and memory of the service at a URL, and the metrics that are named.
func PrintMetrics(out io.Writer, url string, names ...string) error {
	response, err := http.Get(url + "/metrics")
	if err != nil {
		return err
	}
	body, err := ReadBody(response)
	wanted := append([]string{"go_threads", "process_resident_memory_bytes", "clgo_memory_bytes"}, names...)
	lines := regexp.MustCompile(`(?m)^(` + strings.Join(wanted, "|") + `) .*\n`)
	fmt.Fprintf(out, "%s", bytes.Join(lines.FindAll(body, -1), nil))
	return err
}
