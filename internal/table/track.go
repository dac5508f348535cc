package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// ErrNoCoordinates reports a table that cannot be a track.
var ErrNoCoordinates = errors.New("a track needs the columns chrom and start, which this table lacks")

// Track is rows of a table in a format that genome browsers read. Tables count bases from 1
// and include a feature's end. Tracks count from 0 and do not include it.
type Track struct {
	// LeftOut is the number of selected rows that the format has no way to write.
	LeftOut int

	header            string
	needs             string // what the rows that were left out lack
	rows              []int
	chrom, start, end Values
	appendRest        func(dst []byte, row int) []byte // the fields after the coordinates
}

// TrackBytes estimates the memory that a track of a query's rows takes.
func (s Stored) TrackBytes(query Query) int64 {
	const perRow = 64 // the rows, their order along the genome, and their scores or means
	positions := s.positions(s.Fields[0].Path(), "chrom", "start", "end", "direction")
	return s.selectionBytes(query) + 2*s.wholeBytes(positions) + perRow*int64(s.Len)
}

// positions finds those of the columns that the table has.
func (s Stored) positions(paths ...string) []int {
	var positions []int
	for _, path := range paths {
		if position := s.position(path); position >= 0 {
			positions = append(positions, position)
		}
	}
	return positions
}

// namedColumns reads those of the columns that the table has.
func (s Stored) namedColumns(ctx context.Context, paths ...string) (map[string]Values, error) {
	positions := s.positions(paths...)
	columns := map[string]Values{}
	err := s.eachColumn(ctx, positions, func(i int, values Values) { columns[s.Fields[positions[i]].Path()] = values })
	return columns, err
}

// placedRows starts a track with those of a query's rows that have coordinates.
func (s Stored) placedRows(ctx context.Context, query Query) (*Track, error) {
	if s.position("chrom") < 0 || s.position("start") < 0 {
		return nil, ErrNoCoordinates
	}
	selected, err := s.selectRows(ctx, query)
	if err != nil {
		return nil, err
	}
	columns, err := s.namedColumns(ctx, "chrom", "start", "end")
	if err != nil {
		return nil, err
	}
	track := &Track{
		needs: "coordinates",
		rows:  selected.window(0, selected.len),
		chrom: columns["chrom"],
		start: columns["start"],
		end:   columns["end"],
	}
	track.leaveOutMissing(track.chrom)
	track.leaveOutMissing(track.start)
	return track, nil
}

func (t *Track) leaveOutMissing(values Values) {
	before := len(t.rows)
	t.rows = slices.DeleteFunc(t.rows, func(row int) bool { return values.cell(row).missing() })
	t.LeftOut += before - len(t.rows)
}

// interval returns a row's place as tracks count it. Without an end it is one base.
func (t *Track) interval(row int) (from, to int64) {
	start := t.start.cell(row).number
	end := start
	if t.end != nil && !t.end.cell(row).missing() {
		end = t.end.cell(row).number
	}
	from = max(int64(min(start, end))-1, 0)
	to = max(int64(max(start, end)), from+1)
	return from, to
}

// sortAlongGenome orders the rows as `sort -k1,1 -k2,2n` does, which the genome tools expect.
func (t *Track) sortAlongGenome() {
	slices.SortStableFunc(t.rows, func(a, b int) int {
		if order := strings.Compare(t.chrom.cell(a).text, t.chrom.cell(b).text); order != 0 {
			return order
		}
		fromA, _ := t.interval(a)
		fromB, _ := t.interval(b)
		return cmp.Compare(fromA, fromB)
	})
}

// Write writes the track. A comment says how many rows were left out, if any were.
func (t *Track) Write(ctx context.Context, w io.Writer) error {
	header := t.header
	if t.LeftOut > 0 {
		header += fmt.Sprintf("# Rows left out for lack of %s: %d\n", t.needs, t.LeftOut)
	}
	if _, err := io.WriteString(w, header); err != nil {
		return err
	}
	const fields = 6
	return writeBatches(ctx, w, len(t.rows), batchRows(memoryBatchCells, fields), func(dst []byte, from, to int) ([]byte, error) {
		for _, row := range t.rows[from:to] {
			dst = t.appendLine(dst, row)
		}
		return dst, nil
	})
}

func (t *Track) appendLine(dst []byte, row int) []byte {
	from, to := t.interval(row)
	dst = append(dst, trackWord(t.chrom.cell(row).text)...)
	dst = strconv.AppendInt(append(dst, '\t'), from, 10)
	dst = strconv.AppendInt(append(dst, '\t'), to, 10)
	dst = t.appendRest(append(dst, '\t'), row)
	return append(dst, '\n')
}

// trackWord keeps text within one field of a format that has no quoting.
func trackWord(text string) string {
	if text == "" {
		return "."
	}
	return guard(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`,;"`, r) {
			return '_'
		}
		return r
	}, text))
}
