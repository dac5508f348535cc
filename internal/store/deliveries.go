package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
)

const (
	// WebhookQueue has workers of its own, so that no receiver can delay a job.
	WebhookQueue = "webhooks"

	// triesPerRound last about three days.
	triesPerRound = 22
)

// DeliveryState is how far an event has come on its way to a webhook.
type DeliveryState string

// The states of a delivery.
const (
	Pending     DeliveryState = "pending"
	Delivered   DeliveryState = "delivered"
	Undelivered DeliveryState = "failed"
)

// Delivery is one event for one webhook.
type Delivery struct {
	ID        uuid.UUID
	WebhookID uuid.UUID
	JobID     uuid.UUID
	State     DeliveryState
	Payload   json.RawMessage
	Tries     []Try
	CreatedAt time.Time
}

// Try is one time that an event was sent. Its JSON form is part of the stored format.
type Try struct {
	At     time.Time `json:"at"`
	Status int       `json:"status,omitempty"`
	Error  string    `json:"error,omitempty"`
}

// Round is what River queues for a delivery: the order to try it until it arrives. A replay
// starts a new round, and the earlier one then does nothing. Its JSON form is stored in the queue.
type Round struct {
	DeliveryID uuid.UUID `json:"delivery_id"`
	Number     int       `json:"round"`
}

// Kind names it to River.
func (Round) Kind() string { return "webhook" }

const deliveryColumns = `id, webhook_id, job_id, state, payload, tries, created_at`

// announce makes a delivery for each webhook, in the transaction that ends a job. That for a
// disabled webhook fails at once, and can be replayed. Events carry no results: a receiver
// fetches those with its key.
func (s *Store) announce(ctx context.Context, tx pgx.Tx, jobID uuid.UUID, webhooks []uuid.UUID) error {
	if len(webhooks) == 0 {
		return nil
	}
	ids := make([]uuid.UUID, len(webhooks))
	rounds := make([]Round, len(webhooks))
	for i := range webhooks {
		ids[i] = newID()
		rounds[i] = Round{DeliveryID: ids[i]}
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO deliveries (id, webhook_id, job_id, state, payload)
		SELECT d.id, w.id, j.id, CASE WHEN w.disabled_at IS NULL THEN 'pending' ELSE 'failed' END, jsonb_build_object(
			'type', 'job.' || j.state,
			'timestamp', to_char(j.finished_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'),
			'data', jsonb_build_object(
				'id', j.id, 'experiment_id', j.experiment_id, 'external_id', j.external_id, 'metadata', coalesce(j.metadata, '{}'),
				'method', j.method, 'state', j.state, 'error', j.error, 'url', '/v1/jobs/' || j.id))
		FROM unnest($1::uuid[], $2::uuid[]) AS d (id, webhook_id)
		JOIN webhooks w ON w.id = d.webhook_id
		JOIN jobs j ON j.id = $3`, ids, webhooks, jobID)
	if err != nil {
		return err
	}
	return s.queueRounds(ctx, tx, rounds...)
}

func (s *Store) queueRounds(ctx context.Context, tx pgx.Tx, rounds ...Round) error {
	orders := make([]river.InsertManyParams, len(rounds))
	for i, round := range rounds {
		orders[i] = river.InsertManyParams{Args: round, InsertOpts: &river.InsertOpts{Queue: WebhookQueue, MaxAttempts: triesPerRound}}
	}
	_, err := s.queue.InsertManyTx(ctx, tx, orders)
	return err
}

// Deliveries lists a webhook's deliveries: those in one state, or all for nil.
func (s Scope) Deliveries(ctx context.Context, webhook uuid.UUID, state *DeliveryState, page Page) ([]Delivery, error) {
	err := s.pool.QueryRow(ctx, `SELECT FROM webhooks WHERE id = $1 AND project_id = $2`, webhook, s.ProjectID).Scan()
	if err != nil {
		return nil, about("webhook", webhook, err)
	}
	return listRows(ctx, s.Store,
		`SELECT `+deliveryColumns+` FROM deliveries WHERE webhook_id = @webhook AND (@state::text IS NULL OR state = @state)`,
		page, pgx.StrictNamedArgs{"webhook": webhook, "state": state}, pgx.RowToStructByPos[Delivery])
}

// ReplayDelivery has an event sent again now, with the same id and a new round of tries.
// It is the owner's word that the receiver is back, so it also ends a pause or a disabling.
func (s Scope) ReplayDelivery(ctx context.Context, id uuid.UUID) (Delivery, error) {
	return changeReturning(ctx, s, "delivery.replay", id, func(tx pgx.Tx) (Delivery, error) {
		number, err := queryOne(ctx, tx, pgx.RowTo[int], `
			WITH webhook AS (
				UPDATE webhooks SET paused_until = NULL, disabled_at = NULL
				WHERE id = (SELECT webhook_id FROM deliveries WHERE id = $1) AND project_id = $2 RETURNING id
			)
			UPDATE deliveries SET state = 'pending', round = round + 1
			WHERE id = $1 AND webhook_id = (SELECT id FROM webhook) RETURNING round`, id, s.ProjectID)
		if err != nil {
			return Delivery{}, about("delivery", id, err)
		}
		if err := s.queueRounds(ctx, tx, Round{DeliveryID: id, Number: number}); err != nil {
			return Delivery{}, err
		}
		return queryOne(ctx, tx, pgx.RowToStructByPos[Delivery], `SELECT `+deliveryColumns+` FROM deliveries WHERE id = $1`, id)
	})
}

// Outgoing is what is needed to send a delivery.
type Outgoing struct {
	WebhookID uuid.UUID
	URL       string
	Secret    string
	Payload   []byte
	Pause     time.Duration // what is left of the one that the receiver asked for
}

// PendingDelivery returns ErrNotFound for one that has meanwhile ended, or been replayed or deleted.
func (s *Store) PendingDelivery(ctx context.Context, round Round) (Outgoing, error) {
	outgoing, err := queryOne(ctx, s.pool, pgx.RowToStructByPos[Outgoing], `
		SELECT w.id, w.url, w.secret, d.payload, greatest(w.paused_until - now(), '0')
		FROM deliveries d JOIN webhooks w ON w.id = d.webhook_id
		WHERE d.id = $1 AND d.round = $2 AND d.state = 'pending'`, round.DeliveryID, round.Number)
	return outgoing, about("delivery", round.DeliveryID, err)
}

// RecordTry adds to a delivery's log, of which it keeps the latest hundred. It changes the state
// only if the round is still the delivery's.
func (s *Store) RecordTry(ctx context.Context, round Round, try Try, state DeliveryState) error {
	_, err := s.pool.Exec(ctx, `
		UPDATE deliveries
		SET state = CASE WHEN round = $2 AND (state = 'pending' OR $3 = 'delivered') THEN $3 ELSE state END,
		    tries = (CASE WHEN jsonb_array_length(tries) < 100 THEN tries ELSE tries - 0 END) || $4::jsonb
		WHERE id = $1`, round.DeliveryID, round.Number, state, []Try{try})
	return err
}
