package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
)

const (
	// FetchCooldown is for every River client. With River's own 100 ms, a job would
	// wait longer than it runs.
	FetchCooldown = time.Millisecond

	// WebhookQueue has workers of its own, so that no receiver can delay a job.
	WebhookQueue = "webhooks"

	// LastTryQueue has one worker in each process, so that a job which kills processes
	// does not take the last attempts of those that were running beside it.
	LastTryQueue = "last-tries"

	// maxAttemptRuns bounds the tries, over about four minutes, of an attempt that the
	// database refuses; maxSends those of an event, over about three days.
	maxAttemptRuns, maxSends = 8, 22
)

// Attempt is the right to run a job. Its JSON form is stored in the queue.
type Attempt struct {
	JobID  uuid.UUID `json:"job_id"`
	Number int       `json:"attempt"`
}

// Kind names it to River.
func (Attempt) Kind() string { return "analysis" }

// Dispatch is the order to send a delivery. Its JSON form is stored in the queue.
type Dispatch struct {
	DeliveryID uuid.UUID `json:"delivery_id"`
}

// Kind names it to River.
func (Dispatch) Kind() string { return "webhook" }

// enqueueAttempt ranks a job by how many its project has unfinished, so that a
// project's first few go ahead of another's thousand.
func (s *Store) enqueueAttempt(ctx context.Context, tx pgx.Tx, a Attempt, queue string, unfinished int) error {
	priority := 1
	for _, most := range []int{2, 10, 100} {
		if unfinished > most {
			priority++
		}
	}
	_, err := s.queue.InsertTx(ctx, tx, a, &river.InsertOpts{Queue: queue, Priority: priority, MaxAttempts: maxAttemptRuns})
	return err
}

func (s *Store) enqueueDelivery(ctx context.Context, tx pgx.Tx, id uuid.UUID) error {
	_, err := s.queue.InsertTx(ctx, tx, Dispatch{DeliveryID: id}, &river.InsertOpts{Queue: WebhookQueue, MaxAttempts: maxSends})
	return err
}
