package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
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

const deliveryColumns = `id, webhook_id, job_id, state, payload, tries, created_at`

// announce makes a delivery for each of the project's webhooks, in the transaction that
// ends a job. Events carry no results: a receiver fetches those with its key.
func (s *Store) announce(ctx context.Context, tx pgx.Tx, jobID uuid.UUID) error {
	rows, _ := tx.Query(ctx, `SELECT w.id FROM webhooks w JOIN jobs j USING (project_id) WHERE j.id = $1 FOR KEY SHARE OF w`, jobID)
	webhooks, err := pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
	for i := 0; i < len(webhooks) && err == nil; i++ {
		id := newID()
		_, err = tx.Exec(ctx, `
			INSERT INTO deliveries (id, webhook_id, job_id, payload)
			SELECT $1, $2, id, jsonb_build_object('type', 'job.' || state,
				'timestamp', to_char(finished_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), 'data', jsonb_build_object(
				'id', id, 'experiment_id', experiment_id, 'external_id', external_id, 'metadata', coalesce(metadata, '{}'),
				'method', method, 'state', state, 'error', error, 'url', '/v1/jobs/' || id))
			FROM jobs WHERE id = $3`, id, webhooks[i], jobID)
		if err == nil {
			err = s.enqueueDelivery(ctx, tx, id)
		}
	}
	return err
}

// Deliveries lists a webhook's deliveries: those in one state, or all for nil.
func (s Scope) Deliveries(ctx context.Context, webhook uuid.UUID, state *DeliveryState, page Page) ([]Delivery, error) {
	if err := s.pool.QueryRow(ctx, `SELECT id FROM webhooks WHERE id = $1 AND project_id = $2`, webhook, s.ProjectID).Scan(nil); err != nil {
		return nil, about("webhook", webhook, err)
	}
	return listRows(ctx, s.Store, `SELECT `+deliveryColumns+` FROM deliveries WHERE webhook_id = @webhook AND (@state::text IS NULL OR state = @state)`,
		page, pgx.StrictNamedArgs{"webhook": webhook, "state": state}, pgx.RowToStructByPos[Delivery])
}

// ReplayDelivery has an event sent again now, with the same id and a new round of tries.
func (s Scope) ReplayDelivery(ctx context.Context, id uuid.UUID) (delivery Delivery, err error) {
	err = s.change(ctx, "delivery.replay", id, func(tx pgx.Tx) (err error) {
		delivery, err = queryOne(ctx, tx, pgx.RowToStructByPos[Delivery], `
			UPDATE deliveries SET state = 'pending' WHERE id = $1 AND webhook_id IN (SELECT id FROM webhooks WHERE project_id = $2)
			RETURNING `+deliveryColumns, id, s.ProjectID)
		if err != nil {
			return about("delivery", id, err)
		}
		return s.enqueueDelivery(ctx, tx, id)
	})
	return delivery, err
}

// Outgoing is what is needed to send a delivery.
type Outgoing struct {
	URL, Secret string
	Payload     []byte
}

// PendingDelivery returns ErrNotFound for one that was delivered or deleted meanwhile.
func (s *Store) PendingDelivery(ctx context.Context, id uuid.UUID) (Outgoing, error) {
	outgoing, err := queryOne(ctx, s.pool, pgx.RowToStructByPos[Outgoing], `
		SELECT w.url, w.secret, d.payload FROM deliveries d JOIN webhooks w ON w.id = d.webhook_id WHERE d.id = $1 AND d.state = 'pending'`, id)
	return outgoing, about("delivery", id, err)
}

// RecordTry adds to a delivery's log, of which it keeps the latest hundred.
func (s *Store) RecordTry(ctx context.Context, id uuid.UUID, try Try, state DeliveryState) error {
	_, err := s.pool.Exec(ctx, `
		UPDATE deliveries SET state = CASE state WHEN 'pending' THEN $3 ELSE state END,
		tries = (CASE WHEN jsonb_array_length(tries) < 100 THEN tries ELSE tries - 0 END) || $2::jsonb WHERE id = $1`, id, []Try{try}, state)
	return err
}
