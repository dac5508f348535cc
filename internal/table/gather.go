package table

import (
	"cmp"
	"context"
	"slices"
)

// mergeGap is the number of unwanted bytes that cost as much to read through
// as a separate range costs to ask for.
const mergeGap = 8 << 10

// span is a run of bytes in a column, or of rows in a table.
type span struct {
	offset, length int
}

func (s span) end() int {
	return s.offset + s.length
}

// piece is a span, and the offset that it is to be copied to.
type piece struct {
	span

	target int
}

// piecesOf places n spans end to end, joining those that are adjacent at their source
// too. It returns them in the order of their source.
func piecesOf(n int, spanOf func(i int) span) []piece {
	var pieces []piece
	target := 0
	for i := range n {
		next := spanOf(i)
		last := len(pieces) - 1
		if last >= 0 && pieces[last].end() == next.offset {
			pieces[last].length += next.length
		} else if next.length > 0 {
			pieces = append(pieces, piece{span: next, target: target})
		}
		target += next.length
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.offset, b.offset) })
	return pieces
}

// runsOf returns pieces that count rows rather than bytes.
func runsOf(rows []int) []piece {
	return piecesOf(len(rows), func(i int) span { return span{offset: rows[i], length: 1} })
}

// inBytes turns runs of rows into pieces of a column whose cells lie from start on.
func inBytes(runs []piece, cellSize, start int) []piece {
	pieces := make([]piece, len(runs))
	for i, run := range runs {
		pieces[i].offset = start + run.offset*cellSize
		pieces[i].length = run.length * cellSize
		pieces[i].target = run.target * cellSize
	}
	return pieces
}

// gather reads the pieces that are wanted of each column, in one call to storage.
func (s Stored) gather(ctx context.Context, wanted [][]piece) ([][]byte, error) {
	var (
		ranges   []Range
		contents [][]piece // for each range, what to take from it
	)
	gathered := make([][]byte, len(wanted))
	for column, pieces := range wanted {
		size := 0
		for _, p := range pieces {
			size += p.length
		}
		gathered[column] = make([]byte, size)

		for len(pieces) > 0 {
			cover, count := coverNearby(pieces)
			ranges = append(ranges, Range{Column: column, Offset: cover.offset, Length: cover.length})
			contents = append(contents, pieces[:count])
			pieces = pieces[count:]
		}
	}
	if len(ranges) == 0 {
		return gathered, nil
	}
	err := s.Read(ctx, ranges, func(i int, data []byte) {
		for _, p := range contents[i] {
			copy(gathered[ranges[i].Column][p.target:], data[p.offset-ranges[i].Offset:][:p.length])
		}
	})
	return gathered, err
}

// coverNearby returns a span over the first piece and those that follow it closely,
// and how many pieces that is.
func coverNearby(pieces []piece) (cover span, count int) {
	// The driver holds a whole range in memory, however little of it is wanted.
	const longestCover = 256 << 10
	cover = pieces[0].span
	for count = 1; count < len(pieces); count++ {
		next := pieces[count]
		if next.offset > cover.end()+mergeGap || next.end()-cover.offset > longestCover {
			break
		}
		cover.length = max(cover.length, next.end()-cover.offset)
	}
	return cover, count
}
