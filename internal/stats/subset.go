package stats

import (
	"hash/crc32"
	"math"
)

// Subset returns the rows of about size names, or of all if there are no more than that. A name's
// hash decides, so the same names are chosen in whatever order they come.
func Subset(names []string, size int) []int {
	limit := float64(size) / float64(len(names)) * (math.MaxUint32 + 1)
	rows := make([]int, 0, min(size+size/8, len(names)))
	var text []byte
	for row, name := range names {
		text = append(text[:0], name...)
		if float64(crc32.ChecksumIEEE(text)) < limit {
			rows = append(rows, row)
		}
	}
	return rows
}
