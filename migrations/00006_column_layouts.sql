-- Columns can now be stored in layouts that earlier builds do not know: scaled numbers, and
-- text with a list of names. The stored columns stay as they are. The new name makes a process
-- of an earlier build that is still running fail, where it would otherwise misread them.

-- +goose Up
ALTER TABLE tables RENAME COLUMN fields TO layouts;
