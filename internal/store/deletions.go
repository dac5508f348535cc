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

// Deletions lists what the project has deleted.
func (s Scope) Deletions(ctx context.Context, page Page) ([]Deletion, error) {
	return listRows(ctx, s.Store, `SELECT id, resource, external_id, updated_at FROM deletions WHERE project_id = @project`,
		page, pgx.StrictNamedArgs{"project": s.ProjectID}, pgx.RowToStructByPos[Deletion])
}
