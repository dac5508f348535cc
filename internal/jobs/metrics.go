package jobs

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"dmh/internal/store"
)

const scrapeTimeout = 2 * time.Second

func newDurations(registry prometheus.Registerer) *prometheus.HistogramVec {
	return promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
		Name:    "dmh_job_duration_seconds",
		Help:    "Time that this process spent on jobs, by method and by the state that it left them in.",
		Buckets: prometheus.ExponentialBuckets(0.01, 3, 11),
	}, []string{"method", "state"})
}

func newTries(registry prometheus.Registerer) *prometheus.CounterVec {
	return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
		Name: "dmh_webhook_tries_total",
		Help: "Events that this process sent, by the state that it left their deliveries in.",
	}, []string{"state"})
}

var (
	queueDepth  = prometheus.NewDesc("dmh_queue_depth", "Jobs that wait for a worker, on all servers.", nil, nil)
	queueAge    = prometheus.NewDesc("dmh_queue_oldest_age_seconds", "Age of the oldest job that waits for a worker, or 0.", nil, nil)
	jobsRunning = prometheus.NewDesc("dmh_jobs_running", "Jobs that are running, on all servers.", nil, nil)
	jobsStalled = prometheus.NewDesc("dmh_jobs_stalled", "Running jobs whose worker has gone silent, on all servers.", nil, nil)
	pendingAge  = prometheus.NewDesc("dmh_webhook_oldest_pending_age_seconds", "Age of the oldest delivery that is pending, or 0.", nil, nil)
)

// backlogCollector asks the database at each scrape.
type backlogCollector struct {
	store      *store.Store
	staleAfter time.Duration
}

func (backlogCollector) Describe(descs chan<- *prometheus.Desc) {
	descs <- queueDepth
	descs <- queueAge
	descs <- jobsRunning
	descs <- jobsStalled
	descs <- pendingAge
}

func (c backlogCollector) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	backlog, err := c.store.Backlog(ctx, c.staleAfter)
	if err != nil {
		metrics <- prometheus.NewInvalidMetric(queueDepth, err)
		return
	}
	metrics <- prometheus.MustNewConstMetric(queueDepth, prometheus.GaugeValue, float64(backlog.Queued))
	metrics <- prometheus.MustNewConstMetric(queueAge, prometheus.GaugeValue, backlog.OldestQueued.Seconds())
	metrics <- prometheus.MustNewConstMetric(jobsRunning, prometheus.GaugeValue, float64(backlog.Running))
	metrics <- prometheus.MustNewConstMetric(jobsStalled, prometheus.GaugeValue, float64(backlog.Stalled))
	metrics <- prometheus.MustNewConstMetric(pendingAge, prometheus.GaugeValue, backlog.OldestPendingDelivery.Seconds())
}
