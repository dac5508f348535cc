// Package genome reads tables of CpG islands and of genes, and finds those that lie at a probe.
package genome

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/problem"
)

// region is a stretch of a chromosome, counted from 1 with both ends included.
type region struct {
	name       string
	start, end float64
}

// Regions holds the islands or the genes of a file, by chromosome and sorted by start.
type Regions struct {
	File    string
	byChrom map[string][]region
}

// chromKey makes chr1, Chr1 and 1 the same.
func chromKey(chrom string) string {
	key := strings.TrimPrefix(strings.ToLower(chrom), "chr")
	if key == "mt" {
		return "m"
	}
	return key
}

// Read reads a table of one kind.
func (k Kind) Read(ctx context.Context, text *delimited.Text) (*Regions, error) {
	first, found := k.findFirstRow(text.Head)
	if !found {
		return nil, text.Unrecognised(k.Expected)
	}
	all := &Regions{File: text.File.Name, byChrom: map[string][]region{}}
	rows := text.BeginWithoutHeader(first.index, first.separator)
	rows.IsRemark = func(row *delimited.Row) bool {
		start := first.layout.start
		repeatsHeader := first.header != nil && row.Value(0) == first.header[0] && row.Value(start) == first.header[start]
		return repeatsHeader || isRemark(row.Value(0))
	}

	var cells []string
	err := rows.Each(ctx, func(row *delimited.Row, found *problem.List) error {
		cells = first.layout.cellsOf(row, cells[:0])
		r, misfit := first.layout.parse(cells)
		if misfit >= 0 {
			found.Add(rows.At(misfit).OnLine(row.Line).Problem("the row is unlike that on line %d; expected a %s", first.index+1, k.Expected))
			return nil
		}
		chrom, chromErr := text.Clean(cells[first.layout.chrom])
		name, nameErr := text.Clean(r.name)
		at := rows.At(-1).OnLine(row.Line)
		if err := cmp.Or(chromErr, nameErr); err != nil {
			found.Add(at.Problem("%v", err))
			return nil
		}
		r.name = name
		key := chromKey(chrom)
		all.byChrom[key] = append(all.byChrom[key], r)

		const cellsPerRegion = 6 // its fields, and the room that the lists grow into
		return text.File.Budget.Keep(at, budget.Use{Cells: cellsPerRegion, TextBytes: int64(len(name) + len(chrom))})
	})
	if err != nil {
		return nil, err
	}
	for _, regions := range all.byChrom {
		slices.SortFunc(regions, func(a, b region) int {
			return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end), cmp.Compare(a.name, b.name))
		})
	}
	return all, nil
}

func isRemark(firstCell string) bool {
	return strings.HasPrefix(firstCell, "#") || strings.HasPrefix(firstCell, "track") || strings.HasPrefix(firstCell, "browser")
}
