package ingest

// Limits bound an upload, so that a mistaken or hostile one ends quickly.
type Limits struct {
	Files         int   // the members of archives included
	UnpackedBytes int64 // of all its files together
	LineBytes     int64
	Probes        int
	Columns       int // of one table
	Cells         int // that are kept, in all its files together; each takes 8 bytes of memory

	// An upload may unpack to FreeBytes plus Ratio times what was sent. Tables pack
	// about threefold, and workbooks tenfold.
	FreeBytes, Ratio int64

	// Reserve, if set, is told how much memory the upload needs in all, as that grows.
	// An error from it ends the upload.
	Reserve func(bytes int64) error
}

// DefaultLimits admit 5 million probes, or 2,000 arrays of 244,000 ratios.
func DefaultLimits() Limits {
	return Limits{
		Files:         2_500,
		UnpackedBytes: 16 << 30,
		LineBytes:     1 << 20,
		Probes:        5_000_000,
		Columns:       10_000,
		Cells:         500_000_000,
		FreeBytes:     32 << 20,
		Ratio:         100,
	}
}

// budget is what an upload has used of its limits.
type budget struct {
	Limits

	sent, unpacked int64
	files, cells   int
	longest        int // the most rows of any table
	reserved       int64
}

func (b *budget) unpack(bytes int) error {
	switch b.unpacked += int64(bytes); {
	case b.unpacked > b.UnpackedBytes:
		return limitErrorf("the upload unpacks to more than the limit of %d bytes", b.UnpackedBytes)
	case b.unpacked > b.FreeBytes+b.Ratio*b.sent:
		return limitErrorf("the upload unpacks to over %d times its size, which no real data does; if this is real, send it uncompressed", b.Ratio)
	}
	return nil
}

func (b *budget) addFile(name string) error {
	if b.files++; b.files > b.Files {
		return refuse(Position{File: name}.tooLarge("the upload passes the limit of %d files", b.Files))
	}
	return nil
}

func (b *budget) addCells(cells int) error {
	if b.cells += cells; b.cells > b.Cells {
		return limitErrorf("the upload passes the limit of %d cells", b.Cells)
	}
	// Cells are copied once, and each probe's name is kept and indexed.
	const perCell, perRow, step = 12, 200, 8 << 20
	if needed := perCell*int64(b.cells) + perRow*int64(b.longest); needed > b.reserved && b.Reserve != nil {
		b.reserved = needed + step
		return b.Reserve(b.reserved)
	}
	return nil
}
