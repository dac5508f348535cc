-- +goose Up

-- take_turn stamps a change with its time and counts its bytes, and has nothing to do with the queue's turns.
ALTER FUNCTION take_turn RENAME TO record_change;
ALTER TRIGGER take_turn ON experiments RENAME TO record_change;
ALTER TRIGGER take_turn ON jobs RENAME TO record_change;

-- A worker picks its job by project: see internal/store/turns.go.
ALTER TABLE jobs ADD COLUMN is_last_attempt boolean NOT NULL DEFAULT false;
CREATE INDEX ON jobs (project_id, is_last_attempt, id) WHERE state = 'queued';
CREATE INDEX ON jobs (project_id) WHERE state = 'running';
CREATE INDEX ON jobs (project_id, started_at) WHERE started_at IS NOT NULL;

-- A job's own copy of its samples, and its parameters, count towards its project's storage.
UPDATE jobs SET bytes = bytes + octet_length(samples::text) + octet_length(params::text);
UPDATE projects SET stored_bytes = stored_bytes + (
    SELECT coalesce(sum(octet_length(samples::text) + octet_length(params::text)), 0) FROM jobs WHERE project_id = projects.id);

ALTER TABLE webhooks
    ADD COLUMN paused_until timestamptz, -- by its receiver's Retry-After
    ADD COLUMN disabled_at  timestamptz; -- by its receiver's 410

-- A replay starts a new round of tries, and so ends the round before it.
ALTER TABLE deliveries ADD COLUMN round integer NOT NULL DEFAULT 0;
CREATE INDEX ON deliveries (created_at) WHERE state = 'pending';

-- The length of the probes' names and annotation, which work on the experiment must reserve memory for.
ALTER TABLE experiments ADD COLUMN text_bytes bigint NOT NULL DEFAULT 0;
ALTER TABLE experiments DISABLE TRIGGER record_change; -- To a client, nothing changes.
UPDATE experiments SET text_bytes = (
    SELECT coalesce(sum(octet_length(c.data)), 0)
    FROM tables t JOIN table_columns c ON c.table_id = t.id
    WHERE t.experiment_id = experiments.id AND t.fields -> c.position ->> 'kind' = 'text');
ALTER TABLE experiments ENABLE TRIGGER record_change;
