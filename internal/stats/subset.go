package stats

// Subset returns the rows of about size names, or of all if there are no more than that. A name's
// hash decides, so the same names are chosen in whatever order they come.
func Subset(names []string, size int) []int {
	share := float64(size) / float64(len(names))
	rows := make([]int, 0, min(size+size/8, len(names)))
	for row, name := range names {
		if place(name) < share {
			rows = append(rows, row)
		}
	}
	return rows
}

// place hashes a name to a number in [0, 1), by FNV-1a. One more multiplication spreads names
// that differ only in their last character. hash/maphash would differ from one process to the next.
func place(name string) float64 {
	const (
		fnvOffset = 14695981039346656037
		fnvPrime  = 1099511628211
		golden    = 0x9e3779b97f4a7c15
	)
	hash := uint64(fnvOffset)
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * fnvPrime
	}
	return float64(hash*golden>>32) / (1 << 32)
}
