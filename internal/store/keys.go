package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Role is what a key may do.
type Role string

// The roles. Each may do all that those before it may. No stored key is the admin's.
const (
	Reader Role = "reader"
	Writer Role = "writer"
	Admin  Role = "admin"
)

// Key describes an issued key, of which only a digest is stored.
type Key struct {
	ID        uuid.UUID
	ProjectID uuid.UUID
	Name      string
	Role      Role
	CreatedAt time.Time
	ExpiresAt *time.Time
	RevokedAt *time.Time
}

const keyColumns = `id, project_id, name, role, created_at, expires_at, revoked_at`

// NewSecret returns a key with 128 random bits, which need no slow hash.
func NewSecret() string {
	return "dmh_" + rand.Text()
}

func digest(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}

// CreateKey issues a key of the scope's project, and returns its secret.
func (s Scope) CreateKey(ctx context.Context, name string, role Role, expiresAt *time.Time) (key Key, secret string, err error) {
	id := newID()
	secret = NewSecret()
	key, err = changeReturning(ctx, s, "key.create", id, func(tx pgx.Tx) (Key, error) {
		return queryOne(ctx, tx, pgx.RowToStructByPos[Key], `
			INSERT INTO keys (id, project_id, name, role, digest, expires_at)
			SELECT $1, id, $3, $4, $5, $6 FROM projects WHERE id = $2
			RETURNING `+keyColumns, id, s.ProjectID, name, role, digest(secret), expiresAt)
	})
	return key, secret, about("project", s.ProjectID, err)
}

// Keys lists the project's keys, revoked and expired ones too.
func (s Scope) Keys(ctx context.Context, page Page) ([]Key, error) {
	if _, err := s.Project(ctx); err != nil {
		return nil, err
	}
	return listRows(ctx, s.Store, `SELECT `+keyColumns+` FROM keys WHERE project_id = @project`,
		page, pgx.StrictNamedArgs{"project": s.ProjectID}, pgx.RowToStructByPos[Key])
}

// RevokeKey ends a key at once, on every server.
func (s Scope) RevokeKey(ctx context.Context, id uuid.UUID) error {
	return s.change(ctx, "key.revoke", id, func(tx pgx.Tx) error {
		row := tx.QueryRow(ctx,
			`UPDATE keys SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1 AND project_id = $2 RETURNING id`, id, s.ProjectID)
		return about("key", id, row.Scan(nil))
	})
}

// ValidKey returns the key that has a secret, or ErrNotFound if it is unknown, revoked
// or expired.
func (s *Store) ValidKey(ctx context.Context, secret string) (Key, error) {
	key, err := queryOne(ctx, s.pool, pgx.RowToStructByPos[Key], `
		SELECT `+keyColumns+` FROM keys
		WHERE digest = $1 AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now())`, digest(secret))
	return key, about("key", "in the request", err)
}
