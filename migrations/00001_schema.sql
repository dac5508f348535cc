-- +goose Up

-- Ids are UUIDv7, so their order is the order of creation.
CREATE TABLE experiments (
    id            uuid PRIMARY KEY,
    name          text NOT NULL,
    extends       uuid, -- a record only: the data is copied, and the other may be deleted
    kind          text NOT NULL,
    scale         text NOT NULL,
    probe_count   integer NOT NULL,
    control_count integer NOT NULL,
    island_count  integer NOT NULL,
    samples       jsonb NOT NULL,
    files         jsonb NOT NULL,
    sha256        text NOT NULL,
    warnings      text[],
    created_at    timestamptz NOT NULL DEFAULT now(),
    updated_at    timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON experiments (name, id);

CREATE TABLE jobs (
    id            uuid PRIMARY KEY,
    experiment_id uuid NOT NULL REFERENCES experiments ON DELETE CASCADE,
    method        text NOT NULL,
    params        jsonb NOT NULL,
    samples       jsonb NOT NULL,
    input_sha256  text NOT NULL,
    state         text NOT NULL DEFAULT 'queued'
                  CHECK (state IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')),
    -- Only the worker that holds this attempt may change the row.
    attempt       integer NOT NULL DEFAULT 1,
    heartbeat_at  timestamptz,
    progress      double precision NOT NULL DEFAULT 0,
    build         text,
    summary       jsonb NOT NULL DEFAULT '{}',
    warnings      text[],
    error         text,
    created_at    timestamptz NOT NULL DEFAULT now(),
    started_at    timestamptz,
    finished_at   timestamptz,
    CHECK ((finished_at IS NULL) = (state IN ('queued', 'running')))
);
CREATE INDEX ON jobs (experiment_id, id);
CREATE INDEX ON jobs (state, id);

-- +goose StatementBegin
CREATE FUNCTION announce_job_end() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('dmh_job_ended', NEW.id::text);
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER announce_job_end AFTER UPDATE OF finished_at ON jobs
    FOR EACH ROW WHEN (NEW.finished_at IS NOT NULL) EXECUTE FUNCTION announce_job_end();

-- A table holds either an experiment's measurements or one result of a job.
CREATE TABLE tables (
    id            uuid PRIMARY KEY,
    experiment_id uuid UNIQUE REFERENCES experiments ON DELETE CASCADE,
    job_id        uuid REFERENCES jobs ON DELETE CASCADE,
    name          text NOT NULL,
    row_count     integer NOT NULL,
    fields        jsonb NOT NULL,
    UNIQUE (job_id, name),
    CHECK (num_nonnulls(experiment_id, job_id) = 1)
);

-- internal/table/encoding.go defines the bytes.
CREATE TABLE table_columns (
    table_id uuid NOT NULL REFERENCES tables ON DELETE CASCADE,
    position integer NOT NULL,
    data     bytea NOT NULL,
    PRIMARY KEY (table_id, position)
);
-- Uncompressed, so that substring() reads only the pages that it needs.
ALTER TABLE table_columns ALTER COLUMN data SET STORAGE EXTERNAL;
