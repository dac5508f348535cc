package server

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/url"

	"dmh/internal/ingest"
)

// fingerprint lists the names and digests of an upload's files, by their form parts. It
// is the same whatever the boundary is, and however the kinds of part are ordered.
type fingerprint url.Values

func (f fingerprint) add(part ingest.Part, name, sha256 string) {
	url.Values(f).Add(string(part), sha256+" "+name)
}

// digest is a [fileReader] that only notes the file.
func (f fingerprint) digest(part ingest.Part, name string, r io.Reader) error {
	hash := sha256.New()
	if _, err := io.Copy(hash, r); err != nil {
		return brokenForm(err)
	}
	f.add(part, name, hex.EncodeToString(hash.Sum(nil)))
	return nil
}

// with returns the whole content of a request that has these fields.
func (f fingerprint) with(fields url.Values) string {
	return url.Values(f).Encode() + " " + fields.Encode()
}
