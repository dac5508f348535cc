-- +goose Up

-- Ids are UUIDv7, so their order is the order of creation.
CREATE TABLE projects (
    id           uuid PRIMARY KEY,
    name         text NOT NULL UNIQUE,
    stored_bytes bigint NOT NULL DEFAULT 0,
    created_at   timestamptz NOT NULL DEFAULT now(),
    changed_at   timestamptz NOT NULL DEFAULT now()
);
INSERT INTO projects (id, name) VALUES ('00000000-0000-7000-8000-000000000000', 'default');

CREATE TABLE keys (
    id         uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects,
    name       text NOT NULL,
    role       text NOT NULL CHECK (role IN ('reader', 'writer')),
    digest     bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    revoked_at timestamptz
);
CREATE INDEX ON keys (project_id, id);

CREATE TABLE audit_log (
    id          uuid PRIMARY KEY,
    at          timestamptz NOT NULL DEFAULT clock_timestamp(),
    project_id  uuid NOT NULL,
    key_id      uuid,
    request_id  text NOT NULL,
    action      text NOT NULL,
    resource_id uuid NOT NULL
);
CREATE INDEX ON audit_log (project_id, id);

CREATE TABLE idempotency_keys (
    project_id  uuid NOT NULL,
    route       text NOT NULL,
    digest      bytea NOT NULL,
    token       uuid NOT NULL UNIQUE, -- of the request that holds it
    resource_id uuid,                 -- null while that request is in flight
    fingerprint bytea,
    expires_at  timestamptz NOT NULL,
    PRIMARY KEY (project_id, route, digest)
);
CREATE INDEX ON idempotency_keys (expires_at);

-- An object's keys, each with its value as text: the form in which a query string gives
-- them. They are hashed because an index entry cannot be long.
CREATE FUNCTION text_pairs(object jsonb) RETURNS bytea[] LANGUAGE sql IMMUTABLE STRICT
RETURN ARRAY(SELECT sha256(convert_to(length(key) || ':' || key || value, 'UTF8')) FROM jsonb_each_text(object) WHERE value IS NOT NULL);

CREATE TABLE experiments (
    id            uuid PRIMARY KEY,
    project_id    uuid NOT NULL REFERENCES projects,
    external_id   text,
    metadata      jsonb,
    pairs         bytea[] GENERATED ALWAYS AS (text_pairs(metadata)) STORED,
    name          text NOT NULL,
    extends       uuid, -- a record only: the data is copied, and the other may be deleted
    kind          text NOT NULL,
    scale         text NOT NULL,
    probe_count   integer NOT NULL,
    control_count integer NOT NULL,
    island_count  integer NOT NULL,
    value_count   bigint NOT NULL,
    bytes         bigint NOT NULL DEFAULT 0,
    samples       jsonb NOT NULL,
    files         jsonb NOT NULL,
    sha256        text NOT NULL,
    warnings      text[],
    created_at    timestamptz NOT NULL DEFAULT now(),
    updated_at    timestamptz NOT NULL DEFAULT now(),
    UNIQUE (project_id, external_id)
);
CREATE INDEX ON experiments (project_id, id);
CREATE INDEX ON experiments (project_id, updated_at);
CREATE INDEX ON experiments USING gin (pairs) WITH (fastupdate = off);

CREATE TABLE jobs (
    id            uuid PRIMARY KEY,
    project_id    uuid NOT NULL REFERENCES projects,
    experiment_id uuid NOT NULL REFERENCES experiments,
    external_id   text,
    metadata      jsonb,
    pairs         bytea[], -- text_pairs(metadata); a generated column would be redone at each heartbeat
    method        text NOT NULL,
    params        jsonb NOT NULL,
    samples       jsonb NOT NULL,
    input_sha256  text NOT NULL,
    state         text NOT NULL DEFAULT 'queued'
                  CHECK (state IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')),
    -- Only the worker that holds this attempt may change the row.
    attempt       integer NOT NULL DEFAULT 1,
    losses        integer NOT NULL DEFAULT 0, -- of workers that died on it
    heartbeat_at  timestamptz,
    progress      double precision NOT NULL DEFAULT 0,
    build         text,
    summary       jsonb NOT NULL DEFAULT '{}',
    warnings      text[],
    error         text,
    bytes         bigint NOT NULL DEFAULT 0,
    storage_limit bigint NOT NULL, -- the project's when the job was posted, which its results must fit in
    created_at    timestamptz NOT NULL DEFAULT now(),
    updated_at    timestamptz NOT NULL,
    started_at    timestamptz,
    finished_at   timestamptz,
    UNIQUE (project_id, external_id),
    CHECK ((finished_at IS NULL) = (state IN ('queued', 'running')))
);
CREATE INDEX ON jobs (experiment_id, id);
CREATE INDEX ON jobs (project_id, id);
CREATE INDEX ON jobs (project_id, updated_at);
CREATE INDEX ON jobs (project_id) WHERE finished_at IS NULL;
CREATE INDEX ON jobs (state, id);
CREATE INDEX ON jobs (method, id);
CREATE INDEX ON jobs USING gin (pairs) WITH (fastupdate = off);

-- A change holds its project's row until it commits, so a project's changes get rising
-- times in the order that they become visible, and a client that polls by time misses none.
-- +goose StatementBegin
CREATE FUNCTION take_turn() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE projects
    SET changed_at = greatest(clock_timestamp(), changed_at + interval '1 microsecond'),
        stored_bytes = stored_bytes + NEW.bytes - coalesce(OLD.bytes, 0)
    WHERE id = NEW.project_id
    RETURNING changed_at INTO NEW.updated_at;
    RETURN NEW;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER take_turn BEFORE UPDATE ON experiments FOR EACH ROW EXECUTE FUNCTION take_turn();
CREATE TRIGGER take_turn BEFORE INSERT OR UPDATE OF state ON jobs FOR EACH ROW EXECUTE FUNCTION take_turn();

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
    CHECK (num_nonnulls(experiment_id, job_id) = 1)
);
-- Not unique, or a frozen worker's uncommitted rows would block the attempt that replaces it.
CREATE INDEX ON tables (job_id, name);

-- internal/table/encoding.go defines the bytes.
CREATE TABLE table_columns (
    table_id uuid NOT NULL REFERENCES tables ON DELETE CASCADE,
    position integer NOT NULL,
    data     bytea NOT NULL,
    PRIMARY KEY (table_id, position)
);
-- Uncompressed, so that substring() reads only the pages that it needs.
ALTER TABLE table_columns ALTER COLUMN data SET STORAGE EXTERNAL;

CREATE TABLE webhooks (
    id         uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects,
    url        text NOT NULL,
    secret     text NOT NULL, -- needed whole, to sign with
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON webhooks (project_id, id);

CREATE TABLE deliveries (
    id         uuid PRIMARY KEY,
    webhook_id uuid NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    job_id     uuid NOT NULL REFERENCES jobs ON DELETE CASCADE,
    state      text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'delivered', 'failed')),
    payload    jsonb NOT NULL,
    tries      jsonb NOT NULL DEFAULT '[]',
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON deliveries (webhook_id, id);
CREATE INDEX ON deliveries (job_id);
