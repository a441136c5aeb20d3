package main

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clgo-dev/clgo/examples/serve"
)

var metrics = serve.Metrics{
	RequestSeconds: promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "embed_request_seconds",
		Help:    "Time to answer a request.",
		Buckets: prometheus.ExponentialBuckets(0.001, 2, 17),
	}, []string{"code"}),
	BatchCosts: promauto.NewHistogram(prometheus.HistogramOpts{
		Name:    "embed_batch_tokens",
		Help:    "Tokens in one batch, without padding.",
		Buckets: prometheus.ExponentialBuckets(16, 2, 11),
	}),
	CostLimit: promauto.NewGauge(prometheus.GaugeOpts{
		Name: "embed_token_limit",
		Help: "Tokens at once that can be answered in time, at the measured pace.",
	}),
}
