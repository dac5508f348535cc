package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// FetchCooldown is for every River client. With River's own 100 ms, a job would
// wait longer than it runs.
const FetchCooldown = time.Millisecond

// ErrNoJob reports a turn for which no job is waiting.
var ErrNoJob = errors.New("no job is waiting")

// Turn is what River queues for each job: the order to start one. It names no job, because River
// keeps the order of arrival, and which job deserves a worker is known only when one is free.
// A turn too many finds no job and does no harm.
type Turn struct{}

// Kind names it to River.
func (Turn) Kind() string { return "analysis" }

// Lane is a River queue of turns, with workers of its own in each process.
type Lane string

const (
	// MainLane has the workers that the operator asked for.
	MainLane Lane = river.QueueDefault

	// SpareLane is for a project that has no job running while other projects hold the workers.
	SpareLane Lane = "spare"

	// LastAttemptLane has one worker, so that a job which kills processes does not
	// take the last attempts of those that were running beside it.
	LastAttemptLane Lane = "last-tries"
)

// SpareAfter is how long a job waits for the main lane before it may take the spare one.
const SpareAfter = 250 * time.Millisecond

// waitingProjects selects the projects that have a job for a lane. Its arguments are those of [Lane.args].
const waitingProjects = `
	SELECT id, running, (SELECT max(started_at) FROM jobs WHERE project_id = p.id) AS last_start
	FROM projects p,
	LATERAL (
		SELECT created_at FROM jobs WHERE project_id = p.id AND state = 'queued' AND is_last_attempt = @is_last_attempt_lane
		ORDER BY id LIMIT 1
	) AS oldest,
	LATERAL (SELECT count(*) AS running FROM jobs WHERE project_id = p.id AND state = 'running') AS counted
	WHERE NOT @is_spare_lane
		OR (running = 0 AND oldest.created_at < now() - @spare_after::interval AND EXISTS (SELECT FROM jobs WHERE state = 'running'))`

func (l Lane) args() pgx.StrictNamedArgs {
	return pgx.StrictNamedArgs{
		"is_last_attempt_lane": l == LastAttemptLane,
		"is_spare_lane":        l == SpareLane,
		"spare_after":          SpareAfter,
	}
}

// fairestJob selects and locks the oldest job of the project that has the fewest running, and
// among those has gone longest without a start. Its arguments are those of [Lane.args], and
// skips_locked_projects.
const fairestJob = `
	SELECT job.id
	FROM (` + waitingProjects + ` ORDER BY running, last_start NULLS FIRST) AS project,
	LATERAL (
		SELECT id FROM jobs WHERE project_id = project.id AND state = 'queued' AND is_last_attempt = @is_last_attempt_lane
		AND (NOT @skips_locked_projects OR EXISTS (SELECT FROM projects WHERE id = project.id FOR NO KEY UPDATE SKIP LOCKED))
		ORDER BY id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
	) AS job
	ORDER BY running, last_start NULLS FIRST LIMIT 1`

// AddTurns queues turns in a lane.
func (s *Store) AddTurns(ctx context.Context, lane Lane, count int) error {
	if count == 0 {
		return nil
	}
	turns := make([]river.InsertManyParams, count)
	for i := range turns {
		turns[i] = river.InsertManyParams{Args: Turn{}, InsertOpts: &river.InsertOpts{Queue: string(lane)}}
	}
	_, err := s.queue.InsertMany(ctx, turns)
	return err
}

func (s *Store) addTurn(ctx context.Context, tx pgx.Tx, lane Lane) error {
	_, err := s.queue.InsertTx(ctx, tx, Turn{}, &river.InsertOpts{Queue: string(lane)})
	return err
}

// ShutOutProjects counts the projects that have a job for the spare lane.
func (s *Store) ShutOutProjects(ctx context.Context) (int, error) {
	return queryOne(ctx, s.pool, pgx.RowTo[int], `SELECT count(*) FROM (`+waitingProjects+`) AS waiting`, SpareLane.args())
}

// ReplaceLostTurns queues turns for the jobs of a lane that has none left. A turn is lost
// when its worker dies before it has started a job.
func (s *Store) ReplaceLostTurns(ctx context.Context, lane Lane) error {
	jobs, err := queryOne(ctx, s.pool, pgx.RowTo[int],
		`SELECT count(*) FROM jobs WHERE state = 'queued' AND is_last_attempt = $1`, lane == LastAttemptLane)
	if err != nil || jobs == 0 {
		return err
	}
	turns, err := s.queue.JobList(ctx, river.NewJobListParams().Queues(string(lane)).States(rivertype.JobStateAvailable).First(1))
	if err != nil || len(turns.Jobs) > 0 {
		return err
	}
	return s.AddTurns(ctx, lane, jobs)
}
