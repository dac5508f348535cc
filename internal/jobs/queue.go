// Package jobs runs the analyses and sends the events that the store queues on River.
//
// River hands out turns, and in each a worker starts the job that most deserves it. What happens
// to a job is decided on its own row, which a worker may change only while its attempt is the
// current one, so an attempt that outlives its replacement does no harm.
package jobs

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/memory"
	"dmh/internal/methods"
	"dmh/internal/store"
	"dmh/internal/webhook"
)

const (
	// With River's own second, a job whose notice is missed would wait longer than it runs.
	fetchPollInterval = 50 * time.Millisecond

	// spareWorkers is how many projects a process lets in beside those that hold its workers.
	spareWorkers = 16

	// sendTimeout is also when River takes a dead worker's event back.
	sendTimeout = 2 * webhook.Timeout
)

// RunFunc is the type of [methods.Run].
type RunFunc func(context.Context, analysis.Plan, *experiment.Experiment, analysis.Progress) (analysis.Result, error)

// Config sets up a queue.
type Config struct {
	// Workers is the number of jobs that this process runs at once, apart from one for each
	// project that they shut out. With 0 it only queues jobs, for other processes to run.
	Workers int

	// Build names this program in the provenance of its jobs.
	Build string

	// DrainTimeout is how long running jobs may go on once the queue is told to
	// stop. Those that take longer start again after the restart. Default 20 s.
	DrainTimeout time.Duration

	// StaleAfter is how long a worker may go without a heartbeat before its job
	// goes to another, and a process may be silent before its writes are ended. Default 15 s.
	StaleAfter time.Duration

	// MaxAttempts is how many workers may die on a job before it fails. Default 3.
	MaxAttempts int

	// Memory admits the jobs, and Sender sends the events of their ends.
	Memory *memory.Budget
	Sender *webhook.Sender

	// Run defaults to [methods.Run].
	Run RunFunc
}

// Queue runs jobs and reports their ends.
type Queue struct {
	config  Config
	store   *store.Store
	logger  *slog.Logger
	river   *river.Client[pgx.Tx]
	worker  *worker
	waiters *waiters
}

// New returns a queue, which works during [Queue.Run].
func New(config Config, db *store.Store, logger *slog.Logger, registry prometheus.Registerer) (*Queue, error) {
	config.DrainTimeout = cmp.Or(config.DrainTimeout, 20*time.Second)
	config.StaleAfter = cmp.Or(config.StaleAfter, 15*time.Second)
	config.MaxAttempts = cmp.Or(config.MaxAttempts, 3)
	if config.Run == nil {
		config.Run = methods.Run
	}
	registry.MustRegister(backlogCollector{store: db, staleAfter: config.StaleAfter})

	riverConfig := &river.Config{
		FetchCooldown:        store.FetchCooldown,
		FetchPollInterval:    fetchPollInterval,
		JobTimeout:           sendTimeout,
		RescueStuckJobsAfter: sendTimeout,
		SoftStopTimeout:      config.DrainTimeout,
		Logger:               slog.New(warningsOnly{logger.Handler()}),
		Workers:              river.NewWorkers(),
	}
	analyses := &worker{config: config, store: db, logger: logger, durations: newDurations(registry)}
	river.AddWorker(riverConfig.Workers, analyses)
	river.AddWorker(riverConfig.Workers, &deliverer{store: db, sender: config.Sender, lines: &webhookLines{}, tries: newTries(registry)})
	if config.Workers > 0 {
		riverConfig.Queues = map[string]river.QueueConfig{
			string(store.MainLane):        {MaxWorkers: config.Workers},
			string(store.SpareLane):       {MaxWorkers: spareWorkers, FetchPollInterval: store.SpareAfter},
			string(store.LastAttemptLane): {MaxWorkers: 1, FetchPollInterval: time.Second},
			store.WebhookQueue:            {MaxWorkers: senders, FetchPollInterval: time.Second},
		}
	}
	client, err := river.NewClient(riverpgxv5.New(db.Pool()), riverConfig)
	if err != nil {
		return nil, fmt.Errorf("setting up the queue: %w", err)
	}
	return &Queue{config: config, store: db, logger: logger, river: client, worker: analyses, waiters: newWaiters()}, nil
}

// Run works on jobs until ctx is done and those in hand have drained. Then it
// releases everyone who is waiting for a job.
func (q *Queue) Run(ctx context.Context) error {
	var background sync.WaitGroup
	defer background.Wait()
	defer q.waiters.releaseAll()

	// Ends are still reported during the drain.
	listening, stopListening := context.WithCancel(context.WithoutCancel(ctx))
	defer stopListening()
	background.Go(func() { q.keepListening(listening) })

	if q.config.Workers == 0 {
		<-ctx.Done()
		return nil
	}
	if err := q.river.Start(ctx); err != nil {
		if ctx.Err() != nil {
			return nil // Being stopped while starting is no failure.
		}
		return fmt.Errorf("starting the workers: %w", err)
	}
	background.Go(func() { q.maintain(ctx) })
	background.Go(func() {
		// If the database is away, maintain logs it.
		every(ctx, store.SpareAfter, func() { _ = q.offerSpareTurns(ctx) })
	})
	<-q.river.Stopped()
	return nil
}

// warningsOnly drops River's routine messages, which come every few seconds.
type warningsOnly struct {
	slog.Handler
}

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
