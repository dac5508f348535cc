package unpack

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/workbook"
)

// maxWorksheetRows is the length of a worksheet in Excel.
const maxWorksheetRows = 1 << 20

func (u *unpacker) unpackWorkbook(f File, archive *zip.Reader) error {
	f.packing = "xlsx"
	var (
		held     budget.Use
		shortage error
	)
	defer func() { f.Budget.Drop(held) }()
	book, err := workbook.Open(archive, workbook.Limits{
		Unpack:   f.Budget.Unpack,
		RowBytes: int(f.Budget.LineBytes),
		Hold: func(bytes int) error {
			more := budget.Use{TextBytes: int64(bytes)}
			held.TextBytes += more.TextBytes
			shortage = f.Budget.Keep(problem.In(f.Name), more)
			return shortage
		},
	})
	if err != nil {
		return cmp.Or(shortage, f.Explain(0, err).Err())
	}

	// A worksheet with a known header is preferred to one that only has the shape of a table.
	strict := f
	strict.IsAmongOthers = true
	err = u.readFirstWorksheet(strict, book)
	if problem.IsUnrecognised(err) && !f.IsAmongOthers {
		err = u.readFirstWorksheet(f, book)
	}
	return cmp.Or(shortage, err)
}

// readFirstWorksheet reads the first visible one that holds what is looked for.
func (u *unpacker) readFirstWorksheet(f File, book *workbook.Book) error {
	var firstRefusal error
	for i, sheet := range book.Sheets {
		if sheet.Hidden {
			continue
		}
		err := u.readWorksheet(f, book, sheet)
		if problem.IsUnrecognised(err) {
			firstRefusal = cmp.Or(firstRefusal, err)
			continue
		}
		if len(book.Sheets) > 1 {
			u.Report.Warn("%s: only the worksheet %s is read, and not %s", f.Name, DisplayName(sheet.Name), otherSheets(book, i))
		}
		return err
	}
	return cmp.Or(firstRefusal, problem.In(f.Name).Unrecognised("the workbook has no visible worksheet").Err())
}

func otherSheets(book *workbook.Book, chosen int) string {
	var names []string
	for i, sheet := range book.Sheets {
		if i != chosen {
			names = append(names, DisplayName(sheet.Name))
		}
	}
	return problem.Names(names)
}

func (u *unpacker) readWorksheet(f File, book *workbook.Book, sheet workbook.Sheet) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return f.Explain(0, err).Err()
	}
	defer rows.Close()
	f.Worksheet = &Worksheet{rows: rows}
	f.Reader = f.Worksheet
	err = u.readText(f)

	// The blank that such a formula leaves may well be the cause of any other problem.
	formula := f.Worksheet.noValue
	if formula != nil && !problem.IsUnrecognised(err) {
		at := problem.Position{File: f.Name, Line: formula.Line, Column: formula.Column}
		return at.Problem("%v", formula).Err()
	}
	return err
}

// Worksheet reads as tab-separated text, with a line for each row and with numbers at
// their full precision. What the user sees in a cell is in the rows that it hands out.
type Worksheet struct {
	rows    *workbook.Rows
	text    bytes.Buffer
	lines   int            // written to text
	untaken []workbook.Row // of those lines
	noValue *workbook.CellError
	err     error
}

func (w *Worksheet) Read(p []byte) (int, error) {
	for w.text.Len() < len(p) && w.err == nil {
		w.err = w.writeRow()
	}
	if w.text.Len() == 0 {
		return 0, w.err
	}
	return w.text.Read(p)
}

func (w *Worksheet) writeRow() error {
	row, err := w.rows.Next()
	if errors.Is(err, workbook.ErrNoValue) {
		formula, _ := errors.AsType[*workbook.CellError](err)
		w.noValue = cmp.Or(w.noValue, formula)
	} else if err != nil {
		return err
	}
	if row.Line > maxWorksheetRows {
		return budget.Exceededf("the worksheet passes the limit of %d rows", maxWorksheetRows)
	}

	line := w.text.AvailableBuffer()
	for range row.Line - w.lines - 1 {
		line = append(line, '\n')
	}
	for column, value := range row.Values {
		if column > 0 {
			line = append(line, '\t')
		}
		line = append(line, strings.ReplaceAll(value, "\t", " ")...)
	}
	w.text.Write(append(line, '\n'))
	w.lines = row.Line
	w.untaken = append(w.untaken, row)
	return nil
}

// Take hands out the rows that have been read up to a line, and forgets them.
func (w *Worksheet) Take(lastLine int) []workbook.Row {
	count := slices.IndexFunc(w.untaken, func(row workbook.Row) bool { return row.Line > lastLine })
	if count < 0 {
		count = len(w.untaken)
	}
	taken := w.untaken[:count:count]
	w.untaken = w.untaken[count:]
	return taken
}
