package store

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

const (
	// A claim lapses unless it is renewed, so one whose server died does not block
	// the client's retry for long.
	claimLease   = 15 * time.Second
	claimRenewal = 4 * time.Second

	claimRetention = 24 * time.Hour
)

// The refusals of a repeated request.
var (
	ErrInFlight     = errors.New("a request with this Idempotency-Key is still being worked on")
	ErrOtherContent = errors.New("this Idempotency-Key was used for a request with other content; use a new key for a new request")
)

// Claim is a request's hold on its idempotency key. A nil claim, that of a request
// without one, does nothing.
type Claim struct {
	token       uuid.UUID
	earlier     *uuid.UUID // the resource that an earlier request made
	fingerprint []byte
	release     func()
}

// Claim takes an idempotency key for a route, or finds what was made under it. The
// claim must be released.
func (s Scope) Claim(ctx context.Context, route string, key *string) (*Claim, error) {
	if key == nil {
		return nil, nil //nolint:nilnil // A nil claim is a valid one.
	}
	c := &Claim{token: newID(), release: func() {}}
	tag, err := s.pool.Exec(ctx, `
		INSERT INTO idempotency_keys AS k (project_id, route, digest, token, expires_at) VALUES ($1, $2, $3, $4, now() + $5)
		ON CONFLICT (project_id, route, digest) DO UPDATE
		SET token = excluded.token, expires_at = excluded.expires_at, resource_id = NULL, fingerprint = NULL WHERE k.expires_at < now()`,
		s.ProjectID, route, digest(*key), c.token, claimLease)
	if err != nil {
		return nil, err
	}
	if tag.RowsAffected() == 1 {
		c.release = s.hold(ctx, c.token)
		return c, nil
	}
	err = s.pool.QueryRow(ctx, `
		SELECT resource_id, fingerprint FROM idempotency_keys WHERE project_id = $1 AND route = $2 AND digest = $3 AND resource_id IS NOT NULL`,
		s.ProjectID, route, digest(*key)).Scan(&c.earlier, &c.fingerprint)
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrInFlight
	}
	return c, err
}

// hold renews a claim until the function that it returns is called, which frees the
// key unless something was made under it. Should either fail, the claim lapses.
func (s *Store) hold(ctx context.Context, token uuid.UUID) (release func()) {
	const unfulfilled = `token = $1 AND resource_id IS NULL`
	ctx = context.WithoutCancel(ctx)
	stop := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-time.After(claimRenewal):
				_, _ = s.pool.Exec(ctx, `UPDATE idempotency_keys SET expires_at = now() + $2 WHERE `+unfulfilled, token, claimLease)
			case <-stop:
				_, _ = s.pool.Exec(ctx, `DELETE FROM idempotency_keys WHERE `+unfulfilled, token)
				return
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

// IsRepeat reports whether an earlier request made something under the key.
func (c *Claim) IsRepeat() bool {
	return c != nil && c.earlier != nil
}

// Match states the request's content. For a repeat it returns the earlier resource,
// if that had the same content, and otherwise nil.
func (c *Claim) Match(content string) (*uuid.UUID, error) {
	switch {
	case c == nil:
		return nil, nil //nolint:nilnil // There is no earlier resource.
	case c.earlier != nil && !bytes.Equal(c.fingerprint, digest(content)):
		return nil, ErrOtherContent
	}
	c.fingerprint = digest(content)
	return c.earlier, nil
}

// Release ends the claim.
func (c *Claim) Release() {
	if c != nil {
		c.release()
	}
}

// fulfil ties the key to a resource, in the transaction that makes it.
func (c *Claim) fulfil(ctx context.Context, tx pgx.Tx, resource uuid.UUID) error {
	if c == nil {
		return nil
	}
	tag, err := tx.Exec(ctx, `UPDATE idempotency_keys SET resource_id = $2, fingerprint = $3, expires_at = now() + $4 WHERE token = $1`,
		c.token, resource, c.fingerprint, claimRetention)
	if err == nil && tag.RowsAffected() == 0 {
		return ErrInFlight // The claim lapsed, and a retry has taken it.
	}
	return err
}

// ForgetExpiredKeys deletes the idempotency keys that are of no more use.
func (s *Store) ForgetExpiredKeys(ctx context.Context) error {
	_, err := s.pool.Exec(ctx, `DELETE FROM idempotency_keys WHERE expires_at < now() - interval '1 hour'`)
	return err
}
