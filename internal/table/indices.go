package table

// Indices returns 0, 1, …, n − 1: every row of a table of n, to be sorted or thinned for [Pick].
func Indices(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}
