// Package web serves the pages, which use only the public API. Their source is src/, from
// which `npm run build` makes the script and the style sheet in app/.
package web

import (
	"embed"
	"net/http"
)

//go:embed index.html app
var files embed.FS

// policy admits nothing inline and nothing from elsewhere. Figures are blobs, because
// they are fetched with the key.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Serve answers for / and for what is under /app/.
func Serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	http.FileServerFS(files).ServeHTTP(w, r)
}
