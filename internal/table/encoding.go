package table

import (
	"encoding/binary"
	"math"
	"slices"
)

// A column is stored as one string of bytes, in which any row can be found
// without reading the others. It starts with a little-endian cell per row:
//
//	number   8 bytes:      an IEEE 754 double
//	single   4 bytes:      an IEEE 754 single
//	scaled   1 to 4 bytes: a signed integer, in units of the field's last decimal;
//	                       the lowest stands for NaN, and the next for negative zero
//	decimal  4 bytes:      a signed integer, in millionths; the lowest stands for NaN
//	count    2 bytes:      an unsigned integer
//	bool     1 byte:       0 or 1
//	code     1 byte:       a signed integer
//	fixed    2 bytes:      a signed integer, in units of 0.0001
//	text     8 bytes:      a span: the offset and the length of the text, as two uint32
//
// The texts follow the cells, and their offsets count from the column's first byte.
// Several cells may point to one text.
//
// A text field that has a width repeats a few names. Its cells are unsigned positions in
// the list of names. They are followed by a span for each name, and then by the texts.

// spanBytes is the size of a stored span.
const spanBytes = 8

func (k Kind) cellSize() int {
	switch k {
	case KindBool, KindCode:
		return 1
	case KindFixed, KindCount:
		return 2
	case KindSingle, KindDecimal:
		return 4
	default:
		return 8
	}
}

func (f Field) cellSize() int {
	if f.Width > 0 {
		return f.Width
	}
	return f.Kind.cellSize()
}

// AppendEncoded appends the stored form of a column's values to dst.
func AppendEncoded(dst []byte, values Values) []byte {
	order := binary.LittleEndian
	switch values := values.(type) {
	case scaled:
		return appendScaled(dst, values)
	case Labels:
		return appendLabels(dst, values)
	case Texts:
		return appendTexts(dst, values, 0)
	}

	dst = slices.Grow(dst, values.Len()*values.Kind().cellSize())
	switch values := values.(type) {
	case Numbers:
		for _, v := range values {
			dst = order.AppendUint64(dst, math.Float64bits(v))
		}
	case singles:
		for _, v := range values.Numbers {
			dst = order.AppendUint32(dst, math.Float32bits(float32(v)))
		}
	case counts:
		for _, v := range values.Numbers {
			dst = order.AppendUint16(dst, uint16(v))
		}
	case Bools:
		for row := range values {
			dst = append(dst, byte(values.cell(row).number))
		}
	case Codes:
		for _, v := range values {
			dst = append(dst, byte(v))
		}
	case Fixed:
		for _, v := range values {
			dst = order.AppendUint16(dst, uint16(v))
		}
	}
	return dst
}

func appendScaled(dst []byte, values scaled) []byte {
	notANumber, negativeZero := reservedCodes(values.width)
	factor := powersOfTen[values.decimals]
	dst = slices.Grow(dst, values.width*len(values.Numbers)+4)
	for _, v := range values.Numbers {
		units := int32(math.RoundToEven(v * factor))
		if math.IsNaN(v) {
			units = notANumber
		} else if units == 0 && math.Signbit(v) {
			units = negativeZero
		}
		dst = appendInteger(dst, units, values.width)
	}
	return dst
}

// appendInteger appends the lowest width bytes of n.
func appendInteger(dst []byte, n int32, width int) []byte {
	return binary.LittleEndian.AppendUint32(dst, uint32(n))[:len(dst)+width]
}

func appendLabels(dst []byte, labels Labels) []byte {
	width := indexWidth(len(labels.Names))
	cellBytes := width * len(labels.Index)
	dst = slices.Grow(dst, cellBytes+4)
	for _, name := range labels.Index {
		dst = appendInteger(dst, name, width)
	}
	return appendTexts(dst, labels.Names, cellBytes)
}

// appendTexts appends a span for each text, and then the texts. The column has start
// bytes before them.
func appendTexts(dst []byte, texts Texts, start int) []byte {
	dst = slices.Grow(dst, spanBytes*len(texts))
	first := start + spanBytes*len(texts)
	offset := first
	for _, text := range texts {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(offset))
		dst = binary.LittleEndian.AppendUint32(dst, uint32(len(text)))
		offset += len(text)
	}
	dst = slices.Grow(dst, offset-first)
	for _, text := range texts {
		dst = append(dst, text...)
	}
	return dst
}
