package main

import (
	"context"

	"dmh/internal/store"
)

type migrateCommand struct {
	databaseFlags `embed:""`
	logFlags      `embed:""`
}

func (c *migrateCommand) Run(ctx context.Context) error {
	logger := c.logger()
	return c.database().Use(ctx, logger, func(ctx context.Context, _ *store.Store) error {
		logger.InfoContext(ctx, "the schema is up to date")
		return nil
	})
}
