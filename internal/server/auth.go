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
		c, err := s.callerWith(r.Context(), secretOf(r))
		if errors.Is(err, store.ErrNotFound) {
			w.Header().Set("WWW-Authenticate", `Bearer realm="dmh"`)
			// Some clients send a password only when asked. A browser is never asked, since
			// it would then add the key to the requests of any other site.
			if r.Header.Get("Sec-Fetch-Mode") == "" && !strings.HasPrefix(r.UserAgent(), "Mozilla/") {
				w.Header().Add("WWW-Authenticate", `Basic realm="dmh"`)
			}
			err = statusErrorf(http.StatusUnauthorized,
				"send a key that has not expired or been revoked, as Authorization: Bearer KEY or as a Basic password")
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

// callerWith returns store.ErrNotFound for a key that is missing or does not work.
func (s *Server) callerWith(ctx context.Context, secret string) (caller, error) {
	if secret == "" || s.AdminKey == "" {
		return caller{}, store.ErrNotFound
	}
	scope := store.Scope{Store: s.Store, ProjectID: store.DefaultProject, Quota: s.Limits.Quota}
	if s.isAdminKey(secret) {
		return caller{Scope: scope, role: store.Admin}, nil
	}
	key, err := s.Store.ValidKey(ctx, secret)
	if err != nil {
		return caller{}, err
	}
	scope.ProjectID = key.ProjectID
	scope.KeyID = &key.ID
	return caller{Scope: scope, role: key.Role}, nil
}

// isAdminKey compares digests, which have one length, so that its time does not reveal the key's.
func (s *Server) isAdminKey(secret string) bool {
	given := sha256.Sum256([]byte(secret))
	wanted := sha256.Sum256([]byte(s.AdminKey))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// secretOf returns a request's bearer token, or else its Basic password.
func secretOf(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	_, password, _ := r.BasicAuth()
	return password
}

// authorize demands the role in an operation's x-role. Without one, reading takes a
// reader and anything else a writer.
func authorize(r *http.Request, operation *openapi3.Operation) error {
	if operation.Security != nil && len(*operation.Security) == 0 {
		return nil
	}
	needed := neededRole(routedMethod(r), operation)
	held := callerOf(r.Context()).role
	rising := []store.Role{store.Reader, store.Writer, store.Admin}
	if !slices.Contains(rising[slices.Index(rising, needed):], held) {
		return statusErrorf(http.StatusForbidden, "this takes a key with the role %s, and this key's is %s", needed, held)
	}
	return nil
}

func neededRole(method string, operation *openapi3.Operation) store.Role {
	role, isStated := operation.Extensions["x-role"].(string)
	switch {
	case isStated:
		return store.Role(role)
	case method == http.MethodGet:
		return store.Reader
	}
	return store.Writer
}
