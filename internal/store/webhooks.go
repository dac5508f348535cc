package store

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// MaxWebhooks of one project bounds the work of ending a job.
const MaxWebhooks = 20

// ErrTooManyWebhooks reports a project that has MaxWebhooks.
var ErrTooManyWebhooks = errors.New("the project has all the webhooks that it may; delete one first")

// Webhook is an address that hears of the end of each of a project's jobs.
type Webhook struct {
	ID         uuid.UUID
	URL        string
	CreatedAt  time.Time
	DisabledAt *time.Time
}

const webhookColumns = `id, url, created_at, disabled_at`

// CreateWebhook stores an address with its signing secret.
func (s Scope) CreateWebhook(ctx context.Context, url, secret string) (Webhook, error) {
	id := newID()
	hook, err := changeReturning(ctx, s, "webhook.create", id, func(tx pgx.Tx) (Webhook, error) {
		return queryOne(ctx, tx, pgx.RowToStructByPos[Webhook], `
			INSERT INTO webhooks (id, project_id, url, secret)
			SELECT $1, $2, $3, $4 WHERE (SELECT count(*) FROM webhooks WHERE project_id = $2) < $5
			RETURNING `+webhookColumns, id, s.ProjectID, url, secret, MaxWebhooks)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return Webhook{}, ErrTooManyWebhooks
	}
	return hook, err
}

// Webhooks lists the project's webhooks, newest first.
func (s Scope) Webhooks(ctx context.Context) ([]Webhook, error) {
	rows, _ := s.pool.Query(ctx, `SELECT `+webhookColumns+` FROM webhooks WHERE project_id = $1 ORDER BY id DESC`, s.ProjectID)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Webhook])
}

// DeleteWebhook deletes a webhook with its deliveries, sent or not.
func (s Scope) DeleteWebhook(ctx context.Context, id uuid.UUID) error {
	return s.change(ctx, "webhook.delete", id, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `DELETE FROM webhooks WHERE id = $1 AND project_id = $2 RETURNING id`, id, s.ProjectID).Scan(nil)
		return about("webhook", id, err)
	})
}

// PauseWebhook holds back all of a webhook's deliveries for a time.
func (s *Store) PauseWebhook(ctx context.Context, id uuid.UUID, pause time.Duration) error {
	_, err := s.pool.Exec(ctx, `UPDATE webhooks SET paused_until = greatest(paused_until, now() + $2) WHERE id = $1`, id, pause)
	return err
}

// DisableWebhook fails a webhook's pending deliveries, and those to come, until one is replayed.
func (s *Store) DisableWebhook(ctx context.Context, id uuid.UUID) error {
	_, err := s.pool.Exec(ctx, `
		WITH webhook AS (UPDATE webhooks SET disabled_at = coalesce(disabled_at, now()) WHERE id = $1 RETURNING id)
		UPDATE deliveries SET state = 'failed' WHERE webhook_id = (SELECT id FROM webhook) AND state = 'pending'`, id)
	return err
}
