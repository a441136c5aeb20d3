package main

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clgo-dev/clgo/examples/serve"
)

var metrics = serve.Metrics{
	RequestSeconds: promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "search_request_seconds", Help: "Time to answer a query.", Buckets: prometheus.ExponentialBuckets(0.001, 2, 12),
	}, []string{"code"}),
	BatchCosts: promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "search_batch_size", Help: "Queries in one product.", Buckets: prometheus.ExponentialBuckets(1, 2, 7),
	}),
	CostLimit: promauto.NewGauge(prometheus.GaugeOpts{
		Name: "search_query_limit", Help: "Queries at once that can be answered in time, at the measured pace.",
	}),
}
