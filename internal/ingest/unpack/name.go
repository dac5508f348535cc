package unpack

import (
	"path"
	"slices"
	"strings"
)

var usualExtensions = []string{".gz", ".bz2", ".gpr", ".pair", ".xys", ".txt", ".tsv", ".csv", ".xlsx"}

// Stem returns a file's name without its folders and its usual extensions.
func Stem(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	for {
		extension := path.Ext(name)
		if extension == name || !slices.Contains(usualExtensions, strings.ToLower(extension)) {
			return name
		}
		name = strings.TrimSuffix(name, extension)
	}
}
