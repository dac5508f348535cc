-- +goose Up

-- What has been deleted, for clients that poll.
CREATE TABLE deletions (
    id          uuid PRIMARY KEY, -- of the experiment or the job
    project_id  uuid NOT NULL REFERENCES projects,
    resource    text NOT NULL CHECK (resource IN ('experiment', 'job')),
    external_id text,
    updated_at  timestamptz NOT NULL
);
CREATE INDEX ON deletions (project_id, id);
CREATE INDEX ON deletions (project_id, updated_at);

-- Of earlier deletions, the audit log has all but the external ids and the experiments' jobs.
INSERT INTO deletions (id, project_id, resource, updated_at)
SELECT resource_id, project_id, split_part(action, '.', 1), at
FROM audit_log WHERE action IN ('experiment.delete', 'job.delete');

-- Deletions take their times from the same clock as record_change, a microsecond apart. The clock
-- moves once for a whole statement, since an experiment may take thousands of jobs with it.
-- +goose StatementBegin
CREATE FUNCTION record_deletions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH clock AS (
        UPDATE projects
        SET changed_at = greatest(clock_timestamp(), changed_at) + counted.n * interval '1 microsecond'
        FROM (SELECT project_id, count(*) AS n FROM deleted GROUP BY project_id) AS counted
        WHERE projects.id = counted.project_id
        RETURNING projects.id, changed_at
    )
    INSERT INTO deletions (id, project_id, resource, external_id, updated_at)
    SELECT deleted.id, clock.id, TG_ARGV[0], deleted.external_id,
           clock.changed_at - (row_number() OVER (PARTITION BY clock.id ORDER BY deleted.id DESC) - 1) * interval '1 microsecond'
    FROM deleted JOIN clock ON clock.id = deleted.project_id;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER record_deletions AFTER DELETE ON experiments REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION record_deletions('experiment');
CREATE TRIGGER record_deletions AFTER DELETE ON jobs REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION record_deletions('job');
