package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"dmh/internal/experiment"
)

// Experiment describes a stored experiment, without its measurements.
type Experiment struct {
	experiment.Outline

	ID        uuid.UUID
	Name      string
	Extends   *uuid.UUID
	Files     []experiment.File
	SHA256    string
	Warnings  []string
	CreatedAt time.Time
	UpdatedAt time.Time
}

const experimentColumns = `id, name, extends, kind, scale, probe_count, control_count, island_count, samples, files, sha256, warnings, created_at, updated_at`

func scanExperiment(row pgx.Row) (Experiment, error) {
	var e Experiment
	err := row.Scan(&e.ID, &e.Name, &e.Extends, &e.Kind, &e.Scale, &e.Probes, &e.Controls, &e.Islands,
		&e.Samples, &e.Files, &e.SHA256, &e.Warnings, &e.CreatedAt, &e.UpdatedAt)
	return e, err
}

// CreateExperiment stores a description and its measurements, whole or not at all.
// It fills in the id and the times.
func (s *Store) CreateExperiment(ctx context.Context, e Experiment, data *experiment.Experiment) (Experiment, error) {
	var created Experiment
	id := newID()
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) (err error) {
		created, err = scanExperiment(tx.QueryRow(ctx, `
			INSERT INTO experiments (id, name, extends, kind, scale, probe_count, control_count, island_count, samples, files, sha256, warnings)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) RETURNING `+experimentColumns,
			id, e.Name, e.Extends, e.Kind, e.Scale, e.Probes, e.Controls, e.Islands, e.Samples, e.Files, e.SHA256, e.Warnings))
		if err != nil {
			return err
		}
		return insertTables(ctx, tx, owner{experimentID: &id}, data.Wide())
	})
	return created, about("storing experiment", id, err)
}

// Experiment reads one experiment.
func (s *Store) Experiment(ctx context.Context, id uuid.UUID) (Experiment, error) {
	e, err := scanExperiment(s.pool.QueryRow(ctx, `SELECT `+experimentColumns+` FROM experiments WHERE id = $1`, id))
	return e, about("experiment", id, err)
}

// Experiments lists experiments, newest first: those of one name, or all for nil.
func (s *Store) Experiments(ctx context.Context, name *string, page Page) ([]Experiment, error) {
	return listRows(ctx, s, `SELECT `+experimentColumns+` FROM experiments WHERE (@name::text IS NULL OR name = @name)`,
		page, pgx.StrictNamedArgs{"name": name}, scanExperiment)
}

// LoadExperiment reads an experiment's measurements into memory.
func (s *Store) LoadExperiment(ctx context.Context, id uuid.UUID) (*experiment.Experiment, error) {
	e, err := s.Experiment(ctx, id)
	if err != nil {
		return nil, err
	}
	stored, err := s.ExperimentData(ctx, id)
	if err != nil {
		return nil, err
	}
	wide, err := stored.Load(ctx)
	if err != nil {
		return nil, err
	}
	return experiment.FromWide(e.Design, wide), nil
}

// UpdateExperiment stores what edit does to an experiment's name and samples.
// If edit fails, nothing changes and its error is returned as it is.
func (s *Store) UpdateExperiment(ctx context.Context, id uuid.UUID, edit func(*Experiment) error) (Experiment, error) {
	var e Experiment
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) (err error) {
		e, err = scanExperiment(tx.QueryRow(ctx, `SELECT `+experimentColumns+` FROM experiments WHERE id = $1 FOR NO KEY UPDATE`, id))
		if err != nil {
			return about("experiment", id, err)
		}
		if err := edit(&e); err != nil {
			return err
		}
		e, err = scanExperiment(tx.QueryRow(ctx, `
			UPDATE experiments SET name = $2, samples = $3, updated_at = clock_timestamp()
			WHERE id = $1 RETURNING `+experimentColumns, id, e.Name, e.Samples))
		return err
	})
	return e, err
}

// DeleteExperiment deletes an experiment with its jobs and their results.
func (s *Store) DeleteExperiment(ctx context.Context, id uuid.UUID) error {
	return about("experiment", id, s.pool.QueryRow(ctx, `DELETE FROM experiments WHERE id = $1 RETURNING id`, id).Scan(nil))
}
