package service

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"dmh/internal/store"
)

// KeyFile returns the path of the admin key in a data folder.
func KeyFile(dataDir string) string {
	return filepath.Join(dataDir, "admin.key")
}

// StoredKey returns the admin key in a data folder, making one on the first call.
func StoredKey(dataDir string) (string, error) {
	path := KeyFile(dataDir)
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return createKey(dataDir)
	}
	if err != nil {
		return "", fmt.Errorf("reading the admin key: %w", err)
	}
	key := strings.TrimSpace(string(text))
	if key == "" {
		return "", fmt.Errorf("%s is empty; delete it to have a new key made", path)
	}
	return key, nil
}

func createKey(dataDir string) (string, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return "", fmt.Errorf("storing the admin key: %w", err)
	}
	key := store.NewSecret()
	if err := os.WriteFile(KeyFile(dataDir), []byte(key+"\n"), 0o600); err != nil {
		return "", fmt.Errorf("storing the admin key: %w", err)
	}
	return key, nil
}
