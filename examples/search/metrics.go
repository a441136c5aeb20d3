package main

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clgo-dev/clgo/cl"
)

var (
	requestSeconds = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "search_request_seconds", Help: "Time to answer a query.", Buckets: prometheus.ExponentialBuckets(0.001, 2, 12),
	}, []string{"code"})
	batchSizes = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "search_batch_size", Help: "Queries in one product.", Buckets: prometheus.ExponentialBuckets(1, 2, 7),
	})
	queryLimit = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "search_query_limit", Help: "Queries at once that can be answered in time, at the measured pace.",
	})
)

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
