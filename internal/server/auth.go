package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
)

// authenticate guards everything under /v1, routes that do not exist included.
func (s *Server) authenticate(next http.Handler) http.Handler {
	// Digests have one length, so comparing them does not reveal the key's.
	want := sha256.Sum256([]byte(s.AdminKey))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/v1") {
			scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
			got := sha256.Sum256([]byte(strings.TrimSpace(key)))
			if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
				w.Header().Set("WWW-Authenticate", `Bearer realm="dmh"`)
				s.fail(w, r, statusErrorf(http.StatusUnauthorized, "send a valid key in the header Authorization: Bearer KEY"))
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
