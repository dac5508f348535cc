package store

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnOldPostgresIsRefusedByItsVersion(t *testing.T) {
	for _, version := range []string{"9.6.24", "13.4 (Debian 13.4-1)"} {
		assert.EqualError(t, checkPostgresVersion(version), "the database is PostgreSQL "+version+", and dmh needs version 14 or later")
	}
	for _, version := range []string{"14.0", "18.6 (Homebrew)", "19beta1"} {
		assert.NoError(t, checkPostgresVersion(version))
	}
}
