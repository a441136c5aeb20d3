package serve

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/clgo-dev/clgo/cl"
)

// Metrics are what a service records. It names and registers them itself, in its own units.
type Metrics struct {
	RequestSeconds prometheus.ObserverVec // with the one label "code"
	BatchCosts     prometheus.Observer
	CostLimit      prometheus.Gauge // the work at once that can be answered in time
}

// clgoCollector exports clgo's counters.
type clgoCollector struct{}

func init() { prometheus.MustRegister(clgoCollector{}) }

func (c clgoCollector) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(c, out) }

func (clgoCollector) Collect(out chan<- prometheus.Metric) {
	emit := func(name, help string, kind prometheus.ValueType, value int64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("clgo_"+name, help, nil, labels), kind, float64(value))
	}
	stats := cl.ReadStats()
	emit("memory_bytes", "Device memory held.", prometheus.GaugeValue, stats.Bytes, nil)
	emit("pooled_bytes", "Device memory idle in the pool.", prometheus.GaugeValue, stats.PooledBytes, nil)
	emit("pool_hits_total", "Buffers reused.", prometheus.CounterValue, stats.PoolHits, nil)
	emit("pool_misses_total", "Buffers that the pool had to make.", prometheus.CounterValue, stats.PoolMisses, nil)
	emit("finalized_total", "Objects left to the collector.", prometheus.CounterValue, stats.Finalized, nil)
	for kind, count := range stats.Handles {
		emit("handles", "Live objects.", prometheus.GaugeValue, count, prometheus.Labels{"kind": kind})
	}
}
