package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// AuditEntry records one change.
type AuditEntry struct {
	ID         uuid.UUID
	At         time.Time
	ProjectID  uuid.UUID
	KeyID      *uuid.UUID
	RequestID  string
	Action     string
	ResourceID uuid.UUID
}

// AuditLog lists the changes to one project, or to all for nil.
func (s *Store) AuditLog(ctx context.Context, project *uuid.UUID, page Page) ([]AuditEntry, error) {
	return listRows(ctx, s, `
		SELECT id, at, project_id, key_id, request_id, action, resource_id FROM audit_log
		WHERE (@project::uuid IS NULL OR project_id = @project)`,
		page, pgx.StrictNamedArgs{"project": project}, pgx.RowToStructByPos[AuditEntry])
}
