package store

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
)

// Experiment describes a stored experiment, without its measurements.
type Experiment struct {
	experiment.Outline
	Tags

	ID        uuid.UUID
	Name      string
	Extends   *uuid.UUID
	Files     []experiment.File
	SHA256    string
	Warnings  []string
	CreatedAt time.Time
	UpdatedAt time.Time
}

const experimentColumns = `id, name, external_id, metadata, extends, kind, scale, probe_count, control_count, island_count,
	value_count, text_bytes, samples, files, sha256, warnings, created_at, updated_at`

func scanExperiment(row pgx.CollectableRow) (Experiment, error) {
	var e Experiment
	err := row.Scan(&e.ID, &e.Name, &e.ExternalID, &e.Metadata, &e.Extends, &e.Kind, &e.Scale,
		&e.Probes, &e.Controls, &e.Islands, &e.Values, &e.TextBytes, &e.Samples, &e.Files, &e.SHA256, &e.Warnings, &e.CreatedAt, &e.UpdatedAt)
	return e, err
}

// CreateExperiment stores a description and its measurements, whole or not at all.
// It fills in the id and the times, and the digest if that is empty.
func (s Scope) CreateExperiment(ctx context.Context, e Experiment, data *experiment.Experiment, claim *Claim) (Experiment, error) {
	e.ID = newID()
	created, err := changeReturning(ctx, s, "experiment.create", e.ID, func(tx pgx.Tx) (Experiment, error) {
		if err := s.insertDescription(ctx, tx, e); err != nil {
			return Experiment{}, err
		}
		bytes, err := insertMeasurements(ctx, tx, &e, data)
		if err != nil {
			return Experiment{}, err
		}
		// An update locks the project's row until the commit, so it comes after the slow part.
		created, err := queryOne(ctx, tx, scanExperiment,
			`UPDATE experiments SET bytes = $2, sha256 = $3 WHERE id = $1 RETURNING `+experimentColumns, e.ID, bytes, e.SHA256)
		if err != nil {
			return Experiment{}, err
		}
		if err := s.checkStorage(ctx, tx); err != nil {
			return Experiment{}, err
		}
		return created, claim.fulfil(ctx, tx, e.ID)
	})
	return created, s.nameHolder(ctx, "experiments", e.ExternalID, err)
}

func (s Scope) insertDescription(ctx context.Context, tx pgx.Tx, e Experiment) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO experiments (id, project_id, name, external_id, metadata, extends, kind, scale,
			probe_count, control_count, island_count, value_count, text_bytes, samples, files, sha256, warnings)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)`,
		e.ID, s.ProjectID, e.Name, e.ExternalID, e.Metadata, e.Extends, e.Kind, e.Scale,
		e.Probes, e.Controls, e.Islands, e.Values, e.TextBytes, e.Samples, e.Files, e.SHA256, e.Warnings)
	return err
}

// insertMeasurements returns the bytes stored. It works out a missing digest meanwhile,
// since this process has little else to do while PostgreSQL writes.
func insertMeasurements(ctx context.Context, tx pgx.Tx, e *Experiment, data *experiment.Experiment) (int64, error) {
	var (
		bytes     int64
		insertErr error
	)
	tasks := []func(){
		func() { bytes, insertErr = insertTables(ctx, tx, owner{experimentID: &e.ID}, data.Wide()) },
	}
	if e.SHA256 == "" {
		tasks = append(tasks, func() { e.SHA256 = data.SHA256() })
	}
	err := parallel.Each(ctx, len(tasks), func(i int) { tasks[i]() })
	return bytes, cmp.Or(insertErr, err)
}

// Experiment reads one experiment.
func (s Scope) Experiment(ctx context.Context, id uuid.UUID) (Experiment, error) {
	e, err := queryOne(ctx, s.pool, scanExperiment,
		`SELECT `+experimentColumns+` FROM experiments WHERE id = $1 AND project_id = $2`, id, s.ProjectID)
	return e, about("experiment", id, err)
}

// ExperimentFilter narrows a list of experiments. Its nil fields match every one.
type ExperimentFilter struct {
	TagFilter

	Name   *string
	Sample TagFilter // which one of the samples must pass
}

// Experiments lists experiments.
func (s Scope) Experiments(ctx context.Context, filter ExperimentFilter, page Page) ([]Experiment, error) {
	return listRows(ctx, s.Store, `SELECT `+experimentColumns+` FROM experiments
		WHERE project_id = @project AND (@name::text IS NULL OR name = @name) AND `+hasTags+`
		AND (@sample_id::text IS NULL AND @sample_metadata::jsonb IS NULL OR EXISTS (
			SELECT FROM jsonb_array_elements(samples) AS sample
			WHERE (@sample_id IS NULL OR sample->>'external_id' = @sample_id)
			AND (@sample_metadata IS NULL OR text_pairs(sample->'metadata') @> text_pairs(@sample_metadata))))`,
		page, pgx.StrictNamedArgs{
			"project": s.ProjectID, "name": filter.Name, "external_id": filter.ExternalID, "metadata": filter.Metadata,
			"sample_id": filter.Sample.ExternalID, "sample_metadata": filter.Sample.Metadata,
		}, scanExperiment)
}

// Load reads an experiment's measurements into memory.
func (s Scope) Load(ctx context.Context, e Experiment) (*experiment.Experiment, error) {
	stored, err := s.ExperimentData(ctx, e.ID)
	if err != nil {
		return nil, err
	}
	wide, err := stored.Load(ctx)
	if err != nil {
		return nil, err
	}
	return experiment.FromWide(e.Design, wide), nil
}

// UpdateExperiment stores what edit does to an experiment's name, tags and samples.
// If edit fails, nothing changes and its error is returned as it is.
func (s Scope) UpdateExperiment(ctx context.Context, id uuid.UUID, edit func(*Experiment) error) (updated Experiment, err error) {
	var e Experiment
	err = s.change(ctx, "experiment.update", id, func(tx pgx.Tx) (err error) {
		e, err = queryOne(ctx, tx, scanExperiment,
			`SELECT `+experimentColumns+` FROM experiments WHERE id = $1 AND project_id = $2 FOR UPDATE`, id, s.ProjectID)
		if err != nil {
			return about("experiment", id, err)
		}
		if err := edit(&e); err != nil {
			return err
		}
		updated, err = queryOne(ctx, tx, scanExperiment, `
			UPDATE experiments SET name = $2, external_id = $3, metadata = $4, samples = $5
			WHERE id = $1 RETURNING `+experimentColumns,
			id, e.Name, e.ExternalID, e.Metadata, e.Samples)
		return err
	})
	return updated, s.nameHolder(ctx, "experiments", e.ExternalID, err)
}

// DeleteExperiment deletes an experiment with its jobs and their results.
func (s Scope) DeleteExperiment(ctx context.Context, id uuid.UUID) error {
	return s.change(ctx, "experiment.delete", id, func(tx pgx.Tx) error {
		// The lock keeps new jobs out, and the project's row comes last, to be held briefly.
		var own, ofJobs int64
		err := tx.QueryRow(ctx, `SELECT bytes FROM experiments WHERE id = $1 AND project_id = $2 FOR UPDATE`, id, s.ProjectID).Scan(&own)
		if err != nil {
			return about("experiment", id, err)
		}
		err = tx.QueryRow(ctx, `
			WITH gone AS (DELETE FROM jobs WHERE experiment_id = $1 RETURNING bytes)
			SELECT coalesce(sum(bytes), 0)::bigint FROM gone`, id).Scan(&ofJobs)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		batch.Queue(`DELETE FROM experiments WHERE id = $1`, id)
		batch.Queue(`UPDATE projects SET stored_bytes = stored_bytes - $2 WHERE id = $1`, s.ProjectID, own+ofJobs)
		return tx.SendBatch(ctx, &batch).Close()
	})
}
