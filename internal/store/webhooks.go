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
	ID        uuid.UUID
	URL       string
	CreatedAt time.Time
}

// CreateWebhook stores an address with its signing secret.
func (s Scope) CreateWebhook(ctx context.Context, url, secret string) (hook Webhook, err error) {
	id := newID()
	err = s.change(ctx, "webhook.create", id, func(tx pgx.Tx) (err error) {
		hook, err = queryOne(ctx, tx, pgx.RowToStructByPos[Webhook], `
			INSERT INTO webhooks (id, project_id, url, secret) SELECT $1, $2, $3, $4 WHERE (SELECT count(*) FROM webhooks WHERE project_id = $2) < $5
			RETURNING id, url, created_at`, id, s.ProjectID, url, secret, MaxWebhooks)
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrTooManyWebhooks
	}
	return hook, err
}

// Webhooks lists the project's webhooks.
func (s Scope) Webhooks(ctx context.Context, page Page) ([]Webhook, error) {
	return listRows(ctx, s.Store, `SELECT id, url, created_at FROM webhooks WHERE project_id = @project`, page, pgx.StrictNamedArgs{"project": s.ProjectID}, pgx.RowToStructByPos[Webhook])
}

// DeleteWebhook deletes a webhook with its deliveries, sent or not.
func (s Scope) DeleteWebhook(ctx context.Context, id uuid.UUID) error {
	return s.change(ctx, "webhook.delete", id, func(tx pgx.Tx) error {
		return about("webhook", id, tx.QueryRow(ctx, `DELETE FROM webhooks WHERE id = $1 AND project_id = $2 RETURNING id`, id, s.ProjectID).Scan(nil))
	})
}
