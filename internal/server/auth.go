package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/uuid"

	"dmh/internal/store"
)

// caller is who made a request.
type caller struct {
	store.Scope

	role store.Role
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	c, _ := ctx.Value(callerKey{}).(caller)
	return c
}

// scope returns the store as the caller sees it.
func scope(ctx context.Context) store.Scope {
	return callerOf(ctx).Scope
}

// scopeOn returns the store as the admin sees one project.
func scopeOn(ctx context.Context, project uuid.UUID) store.Scope {
	s := scope(ctx)
	s.ProjectID = project
	return s
}

// authenticate guards everything under /v1, routes that do not exist included.
func (s *Server) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/v1") {
			next.ServeHTTP(w, r)
			return
		}
		c, err := s.identify(r)
		if errors.Is(err, store.ErrNotFound) {
			w.Header().Set("WWW-Authenticate", `Bearer realm="dmh"`)
			// Some clients send a password only when asked. A browser is never asked, since
			// it would then add the key to the requests of any other site.
			if r.Header.Get("Sec-Fetch-Mode") == "" && !strings.HasPrefix(r.UserAgent(), "Mozilla/") {
				w.Header().Add("WWW-Authenticate", `Basic realm="dmh"`)
			}
			err = statusErrorf(http.StatusUnauthorized, "send a key that has not expired or been revoked, as Authorization: Bearer KEY or as a Basic password")
		}
		if err == nil {
			err = s.throttle(c.ProjectID)
		}
		if err != nil {
			s.fail(w, r, err)
			return
		}
		c.RequestID = w.Header().Get(requestIDHeader)
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, c)))
	})
}

func (s *Server) identify(r *http.Request) (caller, error) {
	_, secret, _ := r.BasicAuth()
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		secret = strings.TrimSpace(token)
	}
	c := caller{Scope: store.Scope{Store: s.Store, ProjectID: store.DefaultProject, Quota: s.Limits.Quota}, role: store.Admin}

	// Digests have one length, so comparing them does not reveal the key's.
	switch got, want := sha256.Sum256([]byte(secret)), sha256.Sum256([]byte(s.AdminKey)); {
	case secret == "" || s.AdminKey == "":
		return caller{}, store.ErrNotFound
	case subtle.ConstantTimeCompare(got[:], want[:]) == 1:
		return c, nil
	}
	key, err := s.Store.ValidKey(r.Context(), secret)
	c.ProjectID, c.KeyID, c.role = key.ProjectID, &key.ID, key.Role
	return c, err
}

// authorize demands the role in an operation's x-role. Without one, reading takes a
// reader and anything else a writer.
func authorize(r *http.Request, operation *openapi3.Operation) error {
	if operation.Security != nil && len(*operation.Security) == 0 {
		return nil
	}
	needed := store.Writer
	if role, ok := operation.Extensions["x-role"].(string); ok {
		needed = store.Role(role)
	} else if r.Method == http.MethodGet {
		needed = store.Reader
	}
	roles := []store.Role{store.Reader, store.Writer, store.Admin}
	if has := callerOf(r.Context()).role; !slices.Contains(roles[slices.Index(roles, needed):], has) {
		return statusErrorf(http.StatusForbidden, "this takes a key with the role %s, and this key's is %s", needed, has)
	}
	return nil
}
