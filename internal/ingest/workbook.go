package ingest

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"
)

const workbookPacking = "xlsx"

// unpackWorkbook reads the first visible worksheet that holds what read is looking for.
func (u *Upload) unpackWorkbook(c content, archive *zip.Reader, path string, read func(content) error) error {
	c.packing = workbookPacking

	// excelize stops at damage in silence, so the checksums and sizes are checked first.
	err := eachMember(c, archive, func(_ string, r io.Reader) error {
		if _, err := io.Copy(io.Discard, &meter{reader: r, use: u.budget.unpack}); err != nil {
			return refuse(c.explain(0, err))
		}
		return nil
	})
	if err != nil {
		return err
	}
	var book *excelize.File
	err = withoutPanic(func() (err error) {
		book, err = excelize.OpenFile(path, excelize.Options{UnzipSizeLimit: u.budget.UnpackedBytes})
		return err
	})
	if book != nil {
		defer book.Close()
	}
	if err != nil {
		return refuse(c.explain(0, err))
	}

	var firstRefusal error
	names := book.GetSheetList()
	for _, c.amongOthers = range []bool{true, c.amongOthers} {
		for i, name := range names {
			if isVisible, _ := book.GetSheetVisible(name); !isVisible {
				continue
			}
			err := readWorksheet(c, book, name, read)
			if isForeign(err) {
				firstRefusal = cmp.Or(firstRefusal, err)
				continue
			}
			if others := slices.Delete(names, i, i+1); len(others) > 0 {
				u.warn("%s: only the worksheet %s is read, and not %s", c.name, displayName(name), displayName(list(others)))
			}
			return err
		}
	}
	return cmp.Or(firstRefusal, refuse(Position{File: c.name}.foreign("the workbook has no visible worksheet")))
}

func readWorksheet(c content, book *excelize.File, name string, read func(content) error) error {
	text := &worksheetText{}
	if err := withoutPanic(func() (err error) {
		text.rows, err = book.Rows(name)
		return err
	}); err != nil {
		return refuse(c.explain(0, err))
	}
	defer text.rows.Close()
	text.writer = csv.NewWriter(&text.pending)
	text.writer.Comma = '\t'
	c.Reader = text
	return read(c)
}

// withoutPanic guards calls to excelize, which trusts a workbook's indices.
func withoutPanic(call func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%v", value)
		}
	}()
	return call()
}

// worksheetText reads a worksheet as TSV, with a line for each row.
type worksheetText struct {
	rows    *excelize.Rows
	writer  *csv.Writer
	pending bytes.Buffer
	err     error
}

func (w *worksheetText) Read(p []byte) (int, error) {
	for w.pending.Len() < len(p) && w.err == nil {
		w.err = withoutPanic(w.nextRow)
	}
	if w.pending.Len() == 0 {
		return 0, w.err
	}
	return w.pending.Read(p)
}

func (w *worksheetText) nextRow() error {
	if !w.rows.Next() {
		return cmp.Or(w.rows.Error(), io.EOF)
	}
	cells, err := w.rows.Columns(excelize.Options{RawCellValue: true}) // Not as rounded for display.
	if err != nil {
		return err
	}
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "\n", " ")
	}
	defer w.writer.Flush()
	return w.writer.Write(cells)
}
