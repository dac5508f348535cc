package labfiles

import (
	"fmt"
	"math"
	"strconv"

	"dmh/internal/experiment"
)

func appendNumber(text []byte, v float64) []byte {
	if math.IsNaN(v) {
		return append(text, "NA"...)
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}

// SOFT returns a GEO family file of log ratios, with the first array of each sample. The
// probes' places are in its platform, and each class is the characteristic "state".
func SOFT(e *experiment.Experiment) string {
	p := e.Probes
	text := []byte("^DATABASE = GeoMiame\n^SERIES = GSE1\n!Series_title = Simulated\n!Series_geo_accession = GSE1\n!Series_platform_id = GPL1\n")
	text = fmt.Appendf(text, "^PLATFORM = GPL1\n!Platform_title = Simulated\n!Platform_data_row_count = %d\n", len(p.Names))
	text = append(text, "#ID = name\n#SPOT_ID = name\n#CHROMOSOMAL_LOCATION = place\n"...)
	text = append(text, "!platform_table_begin\nID\tSPOT_ID\tCHROMOSOMAL_LOCATION\n"...)
	for row, name := range p.Names {
		text = fmt.Appendf(text, "%s\t%[1]s\t", name)
		if p.Chrom != nil {
			from, to := p.Extent(row)
			text = fmt.Appendf(text, "%s:%09.0f-%09.0f", p.Chrom[row], from, to)
		}
		text = append(text, '\n')
	}
	text = append(text, "!platform_table_end\n"...)

	for _, sample := range e.Samples {
		text = fmt.Appendf(text, "^SAMPLE = %s\n!Sample_title = Sample %[1]s\n!Sample_channel_count = 2\n", sample.Name)
		text = fmt.Appendf(text, "!Sample_characteristics_ch1 = state: %s\n!Sample_platform_id = GPL1\n", sample.Class)
		text = fmt.Appendf(text, "!Sample_data_row_count = %d\n#ID_REF = \n#VALUE = log2 ratio\n", len(p.Names))
		text = append(text, "!sample_table_begin\nID_REF\tVALUE\n"...)
		id := experiment.ArrayID{Sample: sample.Name, Array: sample.Arrays[0]}
		for row, v := range e.Arrays[id].Values[experiment.LogRatio] {
			text = append(text, p.Names[row]+"\t"...)
			if !math.IsNaN(v) {
				text = appendNumber(text, v)
			}
			text = append(text, '\n')
		}
		text = append(text, "!sample_table_end\n"...)
	}
	return string(text)
}

// Pair returns a NimbleGen pair file, which holds one dye. The image is named like 70989_532.
func Pair(image string, probes []string, signal []float64) string {
	const perRow = 768
	text := []byte("# software=NimbleScan\tversion=2.5\timagefile=C:/scans/" + image + ".tif\n" +
		"IMAGE_ID\tGENE_EXPR_OPTION\tSEQ_ID\tPROBE_ID\tPOSITION\tX\tY\tMATCH_INDEX\tSEQ_URL\tPM\tMM\n")
	for i, probe := range probes {
		text = fmt.Appendf(text, "%s\tBLOCK1\tREGION%06d\t%s\t%d\t%d\t%d\t%d\t\t", image, i/10, probe, 1+i%10*100, 1+i%perRow, 1+i/perRow, 38_000_000+i)
		text = appendNumber(text, signal[i])
		text = append(text, "\t0.00\n"...)
	}
	return string(text)
}

// Positions returns the NimbleGen .pos file of probes that have places.
func Positions(p experiment.Probes) string {
	text := []byte("PROBE_ID\tSEQ_ID\tCHROMOSOME\tPOSITION\tCOUNT\tLENGTH\n")
	for row, name := range p.Names {
		from, to := p.Extent(row)
		text = fmt.Appendf(text, "%s\tREGION%06d\t%s\t%.0f\t1\t%.0f\n", name, row/10, p.Chrom[row], from, to-from+1)
	}
	return string(text)
}

// BED returns the islands of probes that have places.
func BED(p experiment.Probes) string {
	var text []byte
	islands := p.Islands().Places
	for i, name := range islands.Names {
		text = fmt.Appendf(text, "%s\t%.0f\t%.0f\t%s\n", islands.Chrom[i], islands.Start[i]-1, islands.End[i], name)
	}
	return string(text)
}
