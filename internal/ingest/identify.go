package ingest

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"dmh/internal/genome"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/format"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/sheet"
	"dmh/internal/ingest/unpack"
)

// IdentifyBytes is how much of a file's start [Identify] looks at.
const IdentifyBytes = 256 << 10

// Identity says what a file is. It is zero for a file that is in no known format.
type Identity struct {
	Part   Part
	Format string
	IsScan bool // so that a sheet or the caller must say what its dyes carried
}

// Identify tells what a file is from its start, which may be compressed. An archive is data
// if any of its first members is, and otherwise what the first known one is.
func Identify(name string, head io.Reader) (Identity, error) {
	start, err := io.ReadAll(io.LimitReader(head, IdentifyBytes))
	if err != nil {
		return Identity{}, err
	}
	limits := DefaultLimits()
	limits.UnpackedBytes = 64 * IdentifyBytes
	id := identifier{budget: budget.New(limits)}
	id.look(name, bytes.NewReader(start))
	if id.best.Part != "" || len(start) < IdentifyBytes {
		return id.best, nil
	}

	// A zip archive that was cut cannot be opened. Only data makes a workbook that large.
	members := unpack.ZipMembers(start)
	if slices.ContainsFunc(members, unpack.Member.IsOfWorkbook) {
		return Identity{Part: Data, Format: "xlsx"}, nil
	}
	for _, member := range members {
		id.look(member.Name, member)
	}
	return id.best, nil
}

type identifier struct {
	budget *budget.Budget
	best   Identity
}

// look goes through a file until it finds data. Its errors only mean that the file was cut
// there, or is not known.
func (id *identifier) look(name string, r io.Reader) {
	errFound := errors.New("found data")
	job := unpack.Job{Budget: id.budget, Report: &problem.Report{}, Read: func(f unpack.File) error {
		f.Reader = untilError{io.LimitReader(f.Reader, IdentifyBytes)}
		text, err := delimited.Open(f)
		if err != nil {
			return err
		}
		found := identifyText(text)
		if id.best.Part == "" || found.Part == Data && id.best.Part != Data {
			id.best = found
		}
		if found.Part == Data {
			return errFound
		}
		return text.Unrecognised("data")
	}}
	_, _ = job.Run(name, r)
}

// untilError ends where a reader fails.
type untilError struct{ io.Reader }

func (u untilError) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if err != nil {
		return n, io.EOF
	}
	return n, nil
}

// identifyText goes from the most telling signs to the least.
func identifyText(text *delimited.Text) Identity {
	data, isData := format.Detect(text, format.Data)
	asData := Identity{Part: Data, Format: data.Name, IsScan: data.IsScan}
	switch {
	case !isData || data.IsByShape:
	case data.Holds == format.Probes, format.IsPlatformRecord(text.Head):
		return Identity{Part: Probes, Format: data.Name}
	case data.IsLayoutOnly():
		return Identity{}
	case data.Name != format.WideName || hasMeasurements(data.Heading):
		return asData
	}

	if _, isSheet := sheet.Detect(text); isSheet {
		return Identity{Part: Samples, Format: "sheet"}
	}
	probes, isProbes := format.Detect(text, format.Probes)
	switch {
	case isProbes && hasNames(probes.Heading) && (probes.Name != format.ProbeTableName || !hasMeasurements(probes.Heading)):
		return Identity{Part: Probes, Format: probes.Name}
	case genome.Genes.Fits(text.Head):
		return Identity{Part: Genes, Format: "genes"}
	case genome.Islands.Fits(text.Head):
		return Identity{Part: Islands, Format: "islands"}
	case isData:
		return asData
	default:
		return Identity{}
	}
}

// hasNames tells a table of probes from one of islands, whose column name is not their key.
func hasNames(h delimited.Heading) bool {
	return h.HasAny(header.ProbeKeys...) || h.HasAny("id") || h.Column("name") == 0
}

// hasMeasurements lets a table of probes have one other column of numbers, such as their GC
// content, unless that has the negative ones of log ratios.
func hasMeasurements(h delimited.Heading) bool {
	if slices.ContainsFunc(h.Cells, header.NamesField) {
		return true
	}
	rows := h.FirstRows()
	var annotations, numbers int
	for column, key := range h.Keys {
		isNumber := func(row []string) bool { return column < len(row) && delimited.IsNumber(row[column]) }
		isNegative := func(row []string) bool { return isNumber(row) && row[column][0] == '-' }
		switch {
		case header.IsAnnotation(key):
			annotations++
		case slices.ContainsFunc(rows, isNegative):
			return true
		case slices.ContainsFunc(rows, isNumber):
			numbers++
		}
	}
	return numbers > 1 || annotations <= 1
}
