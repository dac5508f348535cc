package service

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"dmh/internal/store"
)

// KeyFile returns the path of the admin key in a data folder.
func KeyFile(dataDir string) string {
	return filepath.Join(dataDir, "admin.key")
}

// StoredKey returns the admin key in a data folder, making one on the first call.
func StoredKey(dataDir string) (string, error) {
	path := KeyFile(dataDir)
	key, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		key = []byte(store.NewSecret() + "\n")
		if err = os.MkdirAll(dataDir, 0o700); err == nil {
			err = os.WriteFile(path, key, 0o600)
		}
	}
	if err != nil {
		return "", fmt.Errorf("keeping the admin key: %w", err)
	}
	if key = bytes.TrimSpace(key); len(key) == 0 {
		return "", fmt.Errorf("%s is empty; delete it to have a new key made", path)
	}
	return string(key), nil
}
