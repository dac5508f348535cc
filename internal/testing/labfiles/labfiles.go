// Package labfiles writes experiments in the forms that labs have them in, for tests
// and benchmarks.
package labfiles

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// TSV returns a table's text.
func TSV(tb testing.TB, columns []table.Column) string {
	tb.Helper()
	var text strings.Builder
	require.NoError(tb, table.Table{Columns: columns}.Write(&text, table.TSV))
	return text.String()
}

// Zip packs files, which come as pairs of a name and a content.
func Zip(tb testing.TB, files ...string) string {
	tb.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		w, err := archive.Create(file[0])
		require.NoError(tb, err)
		_, err = io.WriteString(w, file[1])
		require.NoError(tb, err)
	}
	require.NoError(tb, archive.Close())
	return packed.String()
}

// Workbook saves each TSV text as a worksheet, with fractions shown to two decimals.
func Workbook(tb testing.TB, sheets ...string) string {
	tb.Helper()
	book := excelize.NewFile()
	defer book.Close()
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 2})
	require.NoError(tb, err)
	for i, text := range sheets {
		name := "Sheet" + strconv.Itoa(i+1)
		_, err := book.NewSheet(name)
		require.NoError(tb, err)
		w, err := book.NewStreamWriter(name)
		require.NoError(tb, err)
		for row, line := range strings.Split(text, "\n") {
			var cells []any
			for cell := range strings.SplitSeq(line, "\t") {
				number, err := strconv.ParseFloat(cell, 64)
				switch {
				case err != nil:
					cells = append(cells, cell)
				case number == math.Trunc(number):
					cells = append(cells, number)
				default:
					cells = append(cells, excelize.Cell{StyleID: rounded, Value: number})
				}
			}
			require.NoError(tb, w.SetRow("A"+strconv.Itoa(row+1), cells))
		}
		require.NoError(tb, w.Flush())
	}
	saved, err := book.WriteToBuffer()
	require.NoError(tb, err)
	return saved.String()
}

// Long returns a table with a row per probe and array.
func Long(tb testing.TB, e *experiment.Experiment) string {
	tb.Helper()
	var text strings.Builder
	for i, id := range e.ArrayIDs() {
		columns := append(e.Probes.Annotation(),
			table.Of("sample", e.Probes.Names, func(string) string { return id.Sample }),
			table.Of("array", e.Probes.Names, func(string) string { return id.Array }),
			table.Column{Name: "flag", Values: table.Codes(e.Arrays[id].Flags)})
		for _, channel := range e.Kind.Channels() {
			columns = append(columns, table.Column{Name: string(channel), Values: table.Numbers(e.Arrays[id].Values[channel])})
		}
		header, rows, _ := strings.Cut(TSV(tb, columns), "\n")
		if i == 0 {
			text.WriteString(header + "\n")
		}
		text.WriteString(rows)
	}
	return text.String()
}

// Scan is what a scanner measured on one array. Flags may be nil.
type Scan struct {
	Probes                         []string
	Red, Green                     []float64
	RedBackground, GreenBackground []float64
	Flags                          []int8
}

// GenePix returns a results file with the usual number of columns, most of which
// hold filler.
func (s Scan) GenePix() string {
	const perRow, fillers = 24, 38
	text := []byte("ATF\t1.0\r\n2\t48\r\n\"Type=GenePix Results 3\"\r\n\"Wavelengths=635\t532\"\r\n" +
		`"Block"	"Column"	"Row"	"Name"	"ID"	"F635 Median"	"B635 Median"	"F532 Median"	"B532 Median"	"Flags"`)
	for i := range fillers {
		text = fmt.Appendf(text, "\t\"Statistic %d\"", i)
	}
	for i, probe := range s.Probes {
		text = fmt.Appendf(text, "\r\n%d\t%d\t%d\t\"\"\t%q", i/perRow/perRow+1, i%perRow+1, i/perRow%perRow+1, probe)
		flag := int64(0)
		if s.Flags != nil {
			flag = int64(s.Flags[i])
		}
		for _, v := range []float64{s.Red[i], s.RedBackground[i], s.Green[i], s.GreenBackground[i]} {
			if math.IsNaN(v) {
				v = 0
				flag = int64(experiment.FlagBad)
			}
			text = strconv.AppendFloat(append(text, '\t'), v, 'f', -1, 64)
		}
		text = strconv.AppendInt(append(text, '\t'), flag, 10)
		for k := range fillers {
			text = strconv.AppendInt(append(text, '\t'), int64((i*7919+k*104729)%(10<<(k%12))), 10)
		}
	}
	return string(text) + "\r\n"
}

// Agilent returns a Feature Extraction file with only the columns that are read.
func (s Scan) Agilent() string {
	const perRow = 456
	text := []byte("TYPE\ttext\nFEPARAMS\tProtocol_Name\nDATA\tCGH\n*\nTYPE\tinteger\n" +
		"FEATURES\tRow\tCol\tControlType\tProbeName\trMedianSignal\tgMedianSignal\trBGMedianSignal\tgBGMedianSignal\n")
	for i, probe := range s.Probes {
		text = fmt.Appendf(text, "DATA\t%d\t%d\t0\t%s\t%g\t%g\t%g\t%g\n", i/perRow+1, i%perRow+1, probe,
			s.Red[i], s.Green[i], s.RedBackground[i], s.GreenBackground[i])
	}
	return string(text)
}
