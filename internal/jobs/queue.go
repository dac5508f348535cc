// Package jobs queues analyses on River and runs them on a pool of workers.
//
// River only delivers attempts. What happens to a job is decided on its own row,
// which a worker may change only while its attempt is the current one, so an
// attempt that is delivered twice or outlives its replacement does no harm.
package jobs

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/store"
)

const (
	// With River's own 100 ms and 1 s, a job would wait longer than it runs.
	fetchCooldown     = time.Millisecond
	fetchPollInterval = 50 * time.Millisecond

	// jobTimeout is far beyond any real analysis. It must be finite for River ever
	// to clear away the deliveries of dead workers.
	jobTimeout = 6 * time.Hour

	// maxDeliveries bounds the tries, over about four minutes, of an attempt that
	// meets an error of the database.
	maxDeliveries = 8
)

// RunFunc is the type of [analysis.Run].
type RunFunc func(context.Context, analysis.Plan, *experiment.Experiment, analysis.Progress) (analysis.Result, error)

// Config sets up a queue.
type Config struct {
	// Workers is the number of jobs that this process runs at once. With 0 it
	// only queues them, for other processes to run.
	Workers int

	// Build names this program in the provenance of its jobs.
	Build string

	// DrainTimeout is how long running jobs may go on once the queue is told to
	// stop. Those that take longer start again after the restart. Default 20 s.
	DrainTimeout time.Duration

	// StaleAfter is how long a worker may go without a heartbeat before its job
	// goes to another. Default 15 s.
	StaleAfter time.Duration

	// Run defaults to [analysis.Run].
	Run RunFunc
}

// Queue accepts jobs, runs them and reports their ends.
type Queue struct {
	config  Config
	store   *store.Store
	logger  *slog.Logger
	river   *river.Client[pgx.Tx]
	waiters *waiters
}

// attemptArgs is an attempt as River stores it.
type attemptArgs struct {
	store.Attempt
}

func (attemptArgs) Kind() string { return "analysis" }

// New returns a queue that accepts jobs. It works on them during [Queue.Run].
func New(config Config, db *store.Store, logger *slog.Logger, registry prometheus.Registerer) (*Queue, error) {
	config.DrainTimeout = cmp.Or(config.DrainTimeout, 20*time.Second)
	config.StaleAfter = cmp.Or(config.StaleAfter, 15*time.Second)
	if config.Run == nil {
		config.Run = analysis.Run
	}
	registry.MustRegister(backlogCollector{db})

	riverConfig := &river.Config{
		FetchCooldown:     fetchCooldown,
		FetchPollInterval: fetchPollInterval,
		JobTimeout:        jobTimeout,
		MaxAttempts:       maxDeliveries,
		SoftStopTimeout:   config.DrainTimeout,
		Logger:            slog.New(warningsOnly{logger.Handler()}),
		Workers:           river.NewWorkers(),
	}
	river.AddWorker(riverConfig.Workers, &worker{config: config, store: db, logger: logger, durations: newDurations(registry)})
	if config.Workers > 0 {
		riverConfig.Queues = map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: config.Workers}}
	}
	client, err := river.NewClient(riverpgxv5.New(db.Pool()), riverConfig)
	if err != nil {
		return nil, fmt.Errorf("setting up the queue: %w", err)
	}
	return &Queue{config: config, store: db, logger: logger, river: client, waiters: newWaiters()}, nil
}

// Submit stores a job and queues it, in one transaction.
func (q *Queue) Submit(ctx context.Context, experimentID uuid.UUID, plan analysis.Plan) (store.Job, error) {
	return q.store.CreateJob(ctx, experimentID, plan, q.enqueue)
}

func (q *Queue) enqueue(ctx context.Context, tx pgx.Tx, attempt store.Attempt) error {
	_, err := q.river.InsertTx(ctx, tx, attemptArgs{attempt}, nil)
	return err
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
	background.Go(func() { q.listen(listening) })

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
	background.Go(func() { every(ctx, q.config.StaleAfter/3, func() { q.rescue(ctx) }) })
	<-q.river.Stopped()
	return nil
}

// every calls step at each interval until ctx is done.
func every(ctx context.Context, interval time.Duration, step func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			step()
		}
	}
}

// warningsOnly drops River's routine messages, which come every few seconds.
type warningsOnly struct {
	slog.Handler
}

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
