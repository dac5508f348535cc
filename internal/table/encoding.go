package table

import (
	"encoding/binary"
	"math"
	"slices"
)

// A column is stored as one string of bytes, in which any row can be found
// without reading the others. It starts with a little-endian cell per row:
//
//	number   8 bytes: an IEEE 754 double
//	single   4 bytes: an IEEE 754 single
//	decimal  4 bytes: a signed integer, in millionths; the lowest stands for NaN
//	count    2 bytes: an unsigned integer
//	bool     1 byte:  0 or 1
//	code     1 byte:  a signed integer
//	fixed    2 bytes: a signed integer, in units of 0.0001
//	text     8 bytes: the offset and the length of the text, as two uint32
//
// The texts follow the cells; their offsets count from the column's first byte.
// Several cells may point to one text.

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

// AppendEncoded appends the stored form of a column's values to dst.
func AppendEncoded(dst []byte, values Values) []byte {
	size := values.Len() * values.Kind().cellSize()
	start := len(dst)
	dst = slices.Grow(dst, size)[:start+size]
	cells := dst[start:]

	switch values := values.(type) {
	case Numbers:
		for i, v := range values {
			binary.LittleEndian.PutUint64(cells[8*i:], math.Float64bits(v))
		}
	case singles:
		for i, v := range values.Numbers {
			binary.LittleEndian.PutUint32(cells[4*i:], math.Float32bits(float32(v)))
		}
	case decimals:
		for i, v := range values.Numbers {
			binary.LittleEndian.PutUint32(cells[4*i:], uint32(toMillionths(v)))
		}
	case counts:
		for i, v := range values.Numbers {
			binary.LittleEndian.PutUint16(cells[2*i:], uint16(v))
		}
	case Bools:
		for i := range values {
			cells[i] = byte(values.cell(i).number)
		}
	case Codes:
		for i, v := range values {
			cells[i] = byte(v)
		}
	case Fixed:
		for i, v := range values {
			binary.LittleEndian.PutUint16(cells[2*i:], uint16(v))
		}
	case Texts:
		dst = appendTexts(dst, values, cells, size)
	case Labels:
		names := make([]byte, 8*len(values.Names))
		dst = appendTexts(dst, values.Names, names, size)
		cells = dst[start:]
		for i, name := range values.Index {
			binary.LittleEndian.PutUint64(cells[8*i:], binary.LittleEndian.Uint64(names[8*name:]))
		}
	}
	return dst
}

// appendTexts writes a cell for each text, placing them end to end from offset,
// and then appends them to dst.
func appendTexts(dst []byte, texts Texts, cells []byte, offset int) []byte {
	end := offset
	for i, text := range texts {
		putTextSpan(cells, i, span{offset: end, length: len(text)})
		end += len(text)
	}
	dst = slices.Grow(dst, end-offset)
	for _, text := range texts {
		dst = append(dst, text...)
	}
	return dst
}

// decode reads a column of rows cells. It keeps no reference to data.
func decode(kind Kind, rows int, data []byte) Values {
	switch kind {
	case KindBool:
		values := make(Bools, rows)
		for i := range values {
			values[i] = data[i] != 0
		}
		return values
	case KindCode:
		values := make(Codes, rows)
		for i := range values {
			values[i] = int8(data[i])
		}
		return values
	case KindFixed:
		values := make(Fixed, rows)
		for i := range values {
			values[i] = int16(binary.LittleEndian.Uint16(data[2*i:]))
		}
		return values
	case KindSingle:
		values := make(Numbers, rows)
		for i := range values {
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
		}
		return values
	case KindDecimal:
		values := make(Numbers, rows)
		for i := range values {
			values[i] = fromMillionths(int32(binary.LittleEndian.Uint32(data[4*i:])))
		}
		return values
	case KindCount:
		values := make(Numbers, rows)
		for i := range values {
			values[i] = float64(binary.LittleEndian.Uint16(data[2*i:]))
		}
		return values
	case KindText:
		values, texts := make(Texts, rows), string(data[8*rows:])
		for i := range values {
			at := textSpan(data, i)
			values[i] = texts[at.offset-8*rows:][:at.length]
		}
		return values
	default:
		values := make(Numbers, rows)
		for i := range values {
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
		}
		return values
	}
}

// decodeLabels reads a whole column of text, with one name for the cells that share it.
func decodeLabels(rows int, data []byte) Labels {
	texts := string(data[8*rows:])
	labels, nameAt := Labels{Names: Texts{""}, Index: make([]int32, rows)}, make([]int32, len(texts))
	for row := range rows {
		at := textSpan(data, row)
		if at.offset -= 8 * rows; at.length == 0 {
			continue
		}
		if nameAt[at.offset] == 0 {
			nameAt[at.offset], labels.Names = int32(len(labels.Names)), append(labels.Names, texts[at.offset:][:at.length])
		}
		labels.Index[row] = nameAt[at.offset]
	}
	return labels
}

// textSpan returns where the text of the i-th of the given cells lies.
func textSpan(cells []byte, i int) span {
	return span{
		offset: int(binary.LittleEndian.Uint32(cells[8*i:])),
		length: int(binary.LittleEndian.Uint32(cells[8*i+4:])),
	}
}

func putTextSpan(cells []byte, i int, s span) {
	binary.LittleEndian.PutUint32(cells[8*i:], uint32(s.offset))
	binary.LittleEndian.PutUint32(cells[8*i+4:], uint32(s.length))
}
