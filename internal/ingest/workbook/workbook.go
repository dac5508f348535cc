// Package workbook reads the worksheets of an xlsx file, a row at a time.
//
// An xlsx file is a zip archive of XML parts (ECMA-376, part 1). Only the list of
// worksheets, the number formats, the shared strings and the worksheet asked for are
// unpacked, so charts, images and pivot caches cost nothing.
package workbook

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
)

const (
	workbookPart      = "xl/workbook.xml"
	relationshipsPart = "xl/_rels/workbook.xml.rels"

	// entryBytes is the memory that an item of a growing list takes, apart from its text.
	entryBytes = 48
)

// ErrTooLarge reports a workbook that passes a limit.
var ErrTooLarge = errors.New("passes the limit")

// Limits bound the work that a workbook can cause. An error from one of the functions
// ends the reading, and is returned as it is.
type Limits struct {
	// Unpack is told of the XML as it is unpacked, and of the bytes that rows take beyond
	// their XML, such as each use of a shared string.
	Unpack func(bytes int) error

	// Hold is told of further bytes that stay in memory for as long as the book does.
	Hold func(bytes int) error

	// RowBytes is the most text that one row may have.
	RowBytes int
}

// Book is an open workbook. Only one goroutine at a time may read rows from it.
type Book struct {
	Sheets []Sheet

	limits  Limits
	parts   map[string]*zip.File // by name in lower case, since the format ignores case
	styles  []*numberFormat      // by the index that cells name
	strings []string
	display display

	// awaitsCalculation is set by programs that write formulas without computing them.
	awaitsCalculation bool
}

// Sheet is one worksheet.
type Sheet struct {
	Name   string
	Hidden bool

	part string
}

// Is reports whether a zip archive is a workbook.
func Is(archive *zip.Reader) bool {
	return slices.ContainsFunc(archive.File, func(file *zip.File) bool { return partKey(file.Name) == workbookPart })
}

func partKey(name string) string {
	return strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
}

// Open reads what the worksheets have in common.
func Open(archive *zip.Reader, limits Limits) (*Book, error) {
	book := &Book{limits: limits, parts: make(map[string]*zip.File, len(archive.File))}
	for _, file := range archive.File {
		book.parts[partKey(file.Name)] = file
	}
	// The workbook's own part is read first, so that its faults are the ones reported.
	listed, err := book.readWorkbook()
	if err != nil {
		return nil, err
	}
	related, err := book.readRelationships()
	if err != nil {
		return nil, err
	}
	for _, entry := range listed {
		target, isKnown := related.byID[entry.id]
		if !isKnown {
			return nil, fmt.Errorf("the worksheet %q has no content", entry.Name)
		}
		if !slices.Contains([]string{"chartsheet", "dialogsheet"}, target.kind) {
			entry.part = target.part
			book.Sheets = append(book.Sheets, entry.Sheet)
		}
	}
	if related.styles != "" {
		if err := book.readStyles(related.styles); err != nil {
			return nil, err
		}
	}
	// Some programs name a part for shared strings, and write none since they use none.
	if book.parts[related.strings] != nil {
		if err := book.readStrings(related.strings); err != nil {
			return nil, err
		}
	}
	return book, nil
}

// listedSheet is a worksheet with the id of the relationship that leads to its part.
type listedSheet struct {
	Sheet

	id string
}

func (b *Book) readWorkbook() ([]listedSheet, error) {
	var listed []listedSheet
	err := b.eachElement(workbookPart, func(xml *scanner) error {
		switch string(xml.name) {
		case "extLst": // Excel's extensions reuse the names of other elements.
			xml.skip()
		case "workbookPr":
			b.display.countsFrom1904 = isTrue(xml.attribute("date1904"))
		case "calcPr":
			b.awaitsCalculation = isTrue(xml.attribute("fullCalcOnLoad"))
		case "sheet":
			state := xml.attribute("state")
			sheet := Sheet{Name: plainText(xml.attribute("name")), Hidden: state == "hidden" || state == "veryHidden"}
			listed = append(listed, listedSheet{Sheet: sheet, id: xml.attribute("id")})
			return b.limits.Hold(4*entryBytes + len(xml.attributes))
		}
		return nil
	})
	return listed, err
}

func isTrue(attribute string) bool {
	return attribute == "1" || attribute == "true"
}

// relationships says in which parts a workbook keeps its content.
type relationships struct {
	byID            map[string]relationship
	styles, strings string
}

type relationship struct {
	kind, part string
}

func (b *Book) readRelationships() (relationships, error) {
	related := relationships{byID: map[string]relationship{}}
	err := b.eachElement(relationshipsPart, func(xml *scanner) error {
		if string(xml.name) != "Relationship" {
			return nil
		}
		part, isAbsolute := strings.CutPrefix(partKey(xml.attribute("Target")), "/")
		if !isAbsolute {
			part = path.Join(path.Dir(workbookPart), part)
		}
		kind := path.Base(xml.attribute("Type"))
		related.byID[xml.attribute("Id")] = relationship{kind: kind, part: part}
		switch kind {
		case "styles":
			related.styles = part
		case "sharedStrings":
			related.strings = part
		}
		return b.limits.Hold(4*entryBytes + len(xml.attributes))
	})
	return related, err
}

// readStrings reads the texts that cells refer to by their position.
func (b *Book) readStrings(part string) error {
	var text []byte
	return b.eachElement(part, func(xml *scanner) error {
		if string(xml.name) != "si" {
			return nil
		}
		text = xml.appendRichText(text[:0])
		b.strings = append(b.strings, plainText(string(text)))
		return b.limits.Hold(entryBytes + len(text))
	})
}

// eachElement calls visit at the start of each element of a part.
func (b *Book) eachElement(part string, visit func(*scanner) error) error {
	xml, err := b.scan(part)
	if err != nil {
		return err
	}
	defer xml.close()
	for xml.nextWithin(0) {
		if err := visit(xml); err != nil {
			return err
		}
	}
	return xml.err
}
