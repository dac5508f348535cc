package store

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// DefaultProject is the one that the admin's key acts on. The schema creates it.
var DefaultProject = uuid.MustParse("00000000-0000-7000-8000-000000000000")

// Project is a lab's own part of the server, with what it uses of it.
type Project struct {
	ID          uuid.UUID
	Name        string
	CreatedAt   time.Time
	StoredBytes int64

	Experiments, Jobs, UnfinishedJobs int
	JobSeconds                        float64 // of the jobs that it still has
}

const projectColumns = `id, name, created_at, stored_bytes,
	(SELECT count(*) FROM experiments WHERE project_id = projects.id),
	(SELECT count(*) FROM jobs WHERE project_id = projects.id),
	(SELECT count(*) FROM jobs WHERE project_id = projects.id AND finished_at IS NULL),
	(SELECT coalesce(extract(epoch FROM sum(finished_at - started_at)), 0)::float8 FROM jobs WHERE project_id = projects.id)`

// CreateProject makes a project, whatever the scope's own is.
func (s Scope) CreateProject(ctx context.Context, name string) (Project, error) {
	s.ProjectID = newID()
	project, err := changeReturning(ctx, s, "project.create", s.ProjectID, func(tx pgx.Tx) (Project, error) {
		return queryOne(ctx, tx, pgx.RowToStructByPos[Project],
			`INSERT INTO projects (id, name) VALUES ($1, $2) RETURNING `+projectColumns, s.ProjectID, name)
	})
	if isDuplicate(err) {
		return Project{}, fmt.Errorf("the name %q is %w", name, ErrTaken)
	}
	return project, err
}

// Project reads the scope's project.
func (s Scope) Project(ctx context.Context) (Project, error) {
	project, err := queryOne(ctx, s.pool, pgx.RowToStructByPos[Project],
		`SELECT `+projectColumns+` FROM projects WHERE id = $1`, s.ProjectID)
	return project, about("project", s.ProjectID, err)
}

// Projects lists every project.
func (s *Store) Projects(ctx context.Context, page Page) ([]Project, error) {
	return listRows(ctx, s, `SELECT `+projectColumns+` FROM projects WHERE true`,
		page, pgx.StrictNamedArgs{}, pgx.RowToStructByPos[Project])
}
