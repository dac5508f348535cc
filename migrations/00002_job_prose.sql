-- +goose Up

-- A job keeps its own account of what was found and how, since a later release may work differently.
ALTER TABLE jobs
    ADD COLUMN findings text[],
    ADD COLUMN methods  text NOT NULL DEFAULT '';
