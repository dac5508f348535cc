package table

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// ErrNoCoordinates reports rows that BED has no way to write.
var ErrNoCoordinates = errors.New("BED needs the columns chrom and start")

// ExportBED writes the rows that a query selects as BED4, named by the first
// column. The table counts bases from 1, and BED from 0. It writes nothing if any
// of the rows lacks a place.
func (s Stored) ExportBED(ctx context.Context, w io.Writer, query Query) error {
	position := func(name string) int {
		return slices.IndexFunc(s.Fields, func(f Field) bool { return f.path() == name })
	}
	if position("chrom") < 0 || position("start") < 0 {
		return fmt.Errorf("%w, which this table lacks", ErrNoCoordinates)
	}
	selected, err := s.selectRows(ctx, query)
	if err != nil {
		return err
	}
	columns, err := s.columns(ctx, []int{0, position("chrom"), position("start"), max(position("end"), position("start"))})
	if err != nil {
		return err
	}
	name, chrom, start, end := columns[0], columns[1], columns[2], columns[3]
	rows := selected.window(0, selected.len)
	if i := slices.IndexFunc(rows, func(row int) bool { return chrom.cell(row).missing() || start.cell(row).missing() }); i >= 0 {
		return fmt.Errorf("%w, and %s has no value there; leave such rows out with filter=chrom!=NA&filter=start!=NA", ErrNoCoordinates, name.cell(rows[i]).text)
	}

	out := bufio.NewWriterSize(w, flushBytes)
	for _, row := range rows {
		from, to := start.cell(row), end.cell(row)
		if to.missing() {
			to = from
		}
		fmt.Fprintf(out, "%s\t%d\t%d\t%s\n", bedWord(chrom.cell(row).text),
			max(int64(min(from.number, to.number))-1, 0), int64(max(from.number, to.number)), bedWord(name.cell(row).text))
	}
	return out.Flush()
}

// bedWord keeps text within one field of a format that has no quoting.
func bedWord(text string) string {
	return guard(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`,;"`, r) {
			return '_'
		}
		return r
	}, text))
}
