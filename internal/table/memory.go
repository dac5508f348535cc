package table

// These estimates of memory include the garbage that the work leaves.
const (
	heldCellBytes      = 16 // a number or the header of a string
	readCellBytes      = 16 // what storage sent for a cell
	scatteredCellBytes = 32 // the note of where a cell that has no neighbours lies
	writtenCellBytes   = 32 // a number's digits, in a buffer that grows

	// A text is held as it was read, as a string, and quoted in a buffer that grows.
	textCopies = 4

	// assumedTextBytes is the length of a text in a table that does not record it.
	assumedTextBytes = 16
)

// PageBytes estimates the memory that it takes to read and write a page of a query's rows.
func (s Stored) PageBytes(query Query, limit int) int64 {
	return s.selectionBytes(query) + s.readingBytes(query, limit) + s.WritingBytes(limit)
}

// WritingBytes estimates the memory that a page takes once it has been read.
func (s Stored) WritingBytes(rows int) int64 {
	inBatches := min(rows, lanes*batchRows(memoryBatchCells, len(s.Fields)))
	keyBytes := 0
	for _, field := range s.Fields {
		keyBytes += len(field.Name)
	}
	buffers := writtenCellBytes*s.cells(inBatches) + int64(2*keyBytes*min(inBatches, s.Len))
	return heldCellBytes*s.cells(rows) + textCopies*s.textBytes(s.Fields, rows) + buffers
}

// ExportBytes estimates the memory that [Stored.Export] takes.
func (s Stored) ExportBytes(query Query) int64 {
	inBatches := lanes * s.exportBatchRows()
	bytes := s.selectionBytes(query) + s.readingBytes(query, inBatches)
	bytes += writtenCellBytes*s.cells(inBatches) + textCopies*s.textBytes(s.Fields, inBatches)
	if query.IsSorted() {
		bytes += s.wholeBytes(sequence(0, len(s.Fields)))
	}
	return bytes
}

// selectionBytes covers the list of rows, the keys to sort by, and the columns that are
// tested, of which one is held at a time.
func (s Stored) selectionBytes(query Query) int64 {
	const perRow, perSortedRow, perKey = 10, 40, 8
	largest := int64(0)
	for _, position := range query.columns() {
		largest = max(largest, s.wholeBytes([]int{position}))
	}
	if largest == 0 {
		return 0
	}
	rowBytes := perRow
	if query.IsSorted() {
		rowBytes += perSortedRow + perKey*len(query.order)
	}
	return int64(rowBytes)*int64(s.Len) + 2*largest // once more as storage sent it
}

func (s Stored) readingBytes(query Query, rows int) int64 {
	if len(query.columns()) > 0 {
		return (readCellBytes + scatteredCellBytes) * s.cells(rows)
	}
	return readCellBytes * s.cells(rows)
}

// wholeBytes is the memory that the columns at some positions take once they are decoded.
func (s Stored) wholeBytes(positions []int) int64 {
	const perNumber, perIndex = 8, 4
	rows := int64(s.Len)
	bytes := int64(0)
	for _, field := range Pick(s.Fields, positions) {
		switch {
		case field.hasNames():
			names := int64(field.Names)
			bytes += perIndex*rows + heldCellBytes*names + min(field.TextBytes, names*int64(field.LongestText))
		case field.Kind == KindText:
			bytes += heldCellBytes*rows + s.textBytes([]Field{field}, s.Len)
		default:
			bytes += perNumber * rows
		}
	}
	return bytes
}

func (s Stored) cells(rows int) int64 {
	return int64(min(rows, s.Len)) * int64(len(s.Fields))
}

// textBytes bounds the text that any that many rows have in some fields.
func (s Stored) textBytes(fields []Field, rows int) int64 {
	count := int64(min(rows, s.Len))
	bytes := int64(0)
	for _, field := range fields {
		if field.LongestText > 0 {
			bytes += min(field.TextBytes, count*int64(field.LongestText))
		} else if field.Kind == KindText {
			bytes += count * assumedTextBytes
		}
	}
	return bytes
}
