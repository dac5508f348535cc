package store

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"dmh/internal/table"
)

// owner is the experiment or the job that a table belongs to.
type owner struct {
	experimentID, jobID *uuid.UUID
}

// storedColumn is a column with its place in the database.
type storedColumn struct {
	tableID  uuid.UUID
	position int
	values   table.Values
}

// insertTables stores tables in their narrowest form, and returns the bytes that they take.
//
// They go over one connection, since only one transaction makes them whole or absent.
func insertTables(ctx context.Context, tx pgx.Tx, of owner, tables ...table.Table) (int64, error) {
	var (
		columns []storedColumn
		batch   pgx.Batch
	)
	for _, t := range tables {
		id := newID()
		narrowed := t.Narrowed()
		batch.Queue(`INSERT INTO tables (id, experiment_id, job_id, name, row_count, layouts) VALUES ($1, $2, $3, $4, $5, $6)`,
			id, of.experimentID, of.jobID, t.Name, t.Len(), narrowed.Fields())
		for position, column := range narrowed.Columns {
			columns = append(columns, storedColumn{tableID: id, position: position, values: column.Values})
		}
	}
	if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
		return 0, err
	}
	return insertColumns(ctx, tx, columns)
}

// insertColumns encodes and sends one column at a time, so that storing a table takes
// little memory beyond its own.
func insertColumns(ctx context.Context, tx pgx.Tx, columns []storedColumn) (int64, error) {
	bytes := int64(0)
	encoded := []byte{} // A nil slice would be sent as NULL.
	rows := pgx.CopyFromSlice(len(columns), func(i int) ([]any, error) {
		encoded = table.AppendEncoded(encoded[:0], columns[i].values)
		bytes += int64(len(encoded))
		return []any{[16]byte(columns[i].tableID), columns[i].position, encoded}, nil
	})
	_, err := tx.CopyFrom(ctx, pgx.Identifier{"table_columns"}, []string{"table_id", "position", "data"}, rows)
	return bytes, err
}

// ExperimentData returns an experiment's wide table.
func (s Scope) ExperimentData(ctx context.Context, id uuid.UUID) (table.Stored, error) {
	stored, err := s.openTable(ctx, `experiment_id = (SELECT id FROM experiments WHERE id = $1 AND project_id = $2)`,
		id, s.ProjectID)
	return stored, about("experiment", id, err)
}

// JobTable returns one of the results of a job that has succeeded.
func (s Scope) JobTable(ctx context.Context, id uuid.UUID, name string) (table.Stored, error) {
	stored, err := s.openTable(ctx, `job_id = (SELECT id FROM jobs WHERE id = $1 AND project_id = $2) AND name = $3`,
		id, s.ProjectID, name)
	return stored, about("table", name, err)
}

func (s *Store) openTable(ctx context.Context, where string, args ...any) (table.Stored, error) {
	var (
		id     uuid.UUID
		stored table.Stored
	)
	err := s.pool.QueryRow(ctx, `SELECT id, name, row_count, layouts FROM tables WHERE `+where, args...).
		Scan(&id, &stored.Name, &stored.Len, &stored.Fields)
	stored.Read = func(ctx context.Context, ranges []table.Range, visit func(int, []byte)) error {
		return about("table", stored.Name, s.readRanges(ctx, id, ranges, visit))
	}
	return stored, err
}

// readRanges needs no transaction around several calls: a table never changes,
// and one that is deleted meanwhile gives ErrNotFound.
func (s *Store) readRanges(ctx context.Context, id uuid.UUID, ranges []table.Range, visit func(int, []byte)) error {
	positions := make([]int32, len(ranges))
	offsets := make([]int32, len(ranges))
	lengths := make([]int32, len(ranges))
	for i, r := range ranges {
		positions[i] = int32(r.Column)
		offsets[i] = int32(r.Offset)
		lengths[i] = int32(r.Length)
	}
	// An error of the query comes again from its rows.
	rows, _ := s.pool.Query(ctx, `
		SELECT r.n - 1, substring(c.data FROM r.start + 1 FOR r.length)
		FROM unnest($2::integer[], $3::integer[], $4::integer[]) WITH ORDINALITY AS r (position, start, length, n)
		JOIN table_columns c ON c.table_id = $1 AND c.position = r.position`,
		id, positions, offsets, lengths)

	var (
		i    int
		data pgtype.DriverBytes // borrows the connection's buffer, saving a copy
	)
	tag, err := pgx.ForEachRow(rows, []any{&i, &data}, func() error {
		visit(i, data)
		return nil
	})
	if err == nil && tag.RowsAffected() != int64(len(ranges)) {
		return fmt.Errorf("deleted while being read: %w", ErrNotFound)
	}
	return err
}
