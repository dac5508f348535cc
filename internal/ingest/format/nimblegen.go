package format

import (
	"context"
	"regexp"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/unpack"
)

// nimbleGenPair holds one dye of an array. Its POSITION counts within SEQ_ID, and is no
// place on the genome.
var nimbleGenPair = Format{
	Name:      "nimblegen_pair",
	Title:     "NimbleGen pair files",
	Holds:     Data,
	IsScan:    true,
	hasHeader: func(h delimited.Heading) bool { return h.HasAll("probeid", "pm") && h.HasAny("imageid", "seqid") },
	read: one(func(ctx context.Context, in *input) (*parsed.Table, error) {
		return readOneDye(ctx, in, scanLayout{signal: "pm", probe: []string{"probeid"}, describe: bindContainer})
	}),
}

// nimbleGenXYS holds one dye of an array too, but names no probes: the design file does.
var nimbleGenXYS = Format{
	Name:      "nimblegen_xys",
	Title:     "NimbleGen xys files",
	Holds:     Data,
	IsScan:    true,
	hasHeader: func(h delimited.Heading) bool { return h.HasAll("x", "y", "signal") && len(h.Keys) <= 4 },
	read: one(func(ctx context.Context, in *input) (*parsed.Table, error) {
		return readOneDye(ctx, in, scanLayout{signal: "signal"})
	}),
}

var nimbleGenPlaces = []string{"y", "x"}

func readOneDye(ctx context.Context, in *input, layout scanLayout) (*parsed.Table, error) {
	layout.places = nimbleGenPlaces
	layout.hasNoQuoting = true
	t, err := layout.read(ctx, in)
	if err != nil {
		return nil, err
	}

	name, dye := splitDye(t.Scan.Name)
	imageName, imageDye := splitDye(in.imageName())
	switch {
	case dye == "" && imageDye != "":
		t.Scan.Name = unpack.DisplayName(imageName)
		t.Scan.Dye = imageDye
	case imageDye == "" || imageDye == dye:
		t.Scan.Name = name
		t.Scan.Dye = dye
	}
	return t, nil
}

// imageFile matches the scanned image in a first line that describes the scan.
var imageFile = regexp.MustCompile(`^#.*\bimagefile=([^\t\r\n]*?)(\.\w+)?(\t|\r|\n|$)`)

// imageName returns what the file itself calls the scan, or "".
func (in *input) imageName() string {
	column := in.heading.Column("imageid")
	rows := in.heading.FirstRows()
	if column >= 0 && len(rows) > 0 && column < len(rows[0]) {
		return rows[0][column]
	}
	match := imageFile.FindStringSubmatch(in.text.Head[0])
	if match == nil {
		return ""
	}
	return unpack.Stem(match[1])
}

// dyeInName matches the last word of a name that is a dye or its wavelength.
var dyeInName = regexp.MustCompile(`(?i)^(?:(.*)[-_. ])?(532|635|cy3|cy5)(?:nm)?([-_. ].*)?$`)

// splitDye returns a name without its dye, and the dye, which is "" if the name has none.
func splitDye(name string) (string, experiment.Field) {
	match := dyeInName.FindStringSubmatch(name)
	if match == nil {
		return name, ""
	}
	rest := strings.TrimLeft(match[1]+strings.TrimSuffix(match[3], "_pair"), "-_. ")
	if rest == "" {
		return name, ""
	}
	if match[2] == "635" || strings.EqualFold(match[2], "cy5") {
		return rest, parsed.Cy5
	}
	return rest, parsed.Cy3
}

// bindContainer excludes the array's own controls, by the container that they belong to.
func bindContainer(b *binding) {
	index := b.rows.Column("container", "geneexproption")
	if index < 0 {
		return
	}
	b.mark(index, experiment.ColumnExcluded, func(row *delimited.Row) (bool, error) {
		container := strings.ToUpper(row.Value(index))
		return strings.HasPrefix(container, "RANDOM") || strings.Contains(container, "CONTROL"), nil
	})
}
