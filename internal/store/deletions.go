package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Deletion is all that is kept of an experiment or a job that was deleted. A trigger writes it.
type Deletion struct {
	ID         uuid.UUID
	Resource   string // "experiment" or "job"
	ExternalID *string
	At         time.Time
}

// Deletions lists what the project has deleted, by the time of deletion in either direction.
func (s Scope) Deletions(ctx context.Context, page Page) ([]Deletion, error) {
	const query = `SELECT id, resource, external_id, updated_at FROM deletions WHERE project_id = @project`
	scan := pgx.RowToStructByPos[Deletion]
	if page.UpdatedSince != nil {
		return listRows(ctx, s.Store, query, page, pgx.StrictNamedArgs{"project": s.ProjectID}, scan)
	}

	// An id tells when its thing was made, not when it was deleted, so the cursor's time is looked up.
	const newestFirst = query + `
		AND (@before::uuid IS NULL
			OR (updated_at, id) < ((SELECT updated_at FROM deletions WHERE project_id = @project AND id = @before), @before))
		ORDER BY updated_at DESC, id DESC LIMIT @limit`
	args := pgx.StrictNamedArgs{"project": s.ProjectID, "before": page.Before, "limit": page.Limit}
	return readPage(ctx, s.Store, newestFirst, args, scan)
}
