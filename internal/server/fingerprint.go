package server

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
)

// fingerprint lists the names and digests of an upload's files, by their form parts. It
// is the same whatever the boundary is, and however the kinds of part are ordered.
type fingerprint map[string][]string

// digesting returns readers that note each file too. A nil reader only does that.
func (f fingerprint) digesting(readers map[string]fileReader) map[string]fileReader {
	noting := make(map[string]fileReader, len(readers))
	for part, read := range readers {
		noting[part] = func(name string, r io.Reader) error {
			hash := sha256.New()
			if read != nil {
				if err := read(name, io.TeeReader(r, hash)); err != nil {
					return err
				}
			}
			if _, err := io.Copy(hash, r); err != nil {
				return brokenForm(err)
			}
			f[part] = append(f[part], fmt.Sprintf("%x %s", hash.Sum(nil), name))
			return nil
		}
	}
	return noting
}

// with returns the whole content of a request that has these fields.
func (f fingerprint) with(fields url.Values) string {
	return url.Values(f).Encode() + " " + fields.Encode()
}
