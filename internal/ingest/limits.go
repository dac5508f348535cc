package ingest

// Limits bound an upload, so that a mistaken or hostile one ends quickly.
type Limits struct {
	Files         int
	UnpackedBytes int64 // of all its files together
	LineBytes     int64
	Probes        int
	Columns       int // of one table
	Cells         int // of all its tables together; each takes 8 bytes of memory
}

// DefaultLimits admit 2.5 million probes, or 1,000 arrays of 244,000 ratios.
func DefaultLimits() Limits {
	return Limits{
		Files:         2_000,
		UnpackedBytes: 8 << 30,
		LineBytes:     1 << 20,
		Probes:        5_000_000,
		Columns:       10_000,
		Cells:         500_000_000,
	}
}
