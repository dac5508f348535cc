package table

import (
	"encoding/binary"
	"math"
	"slices"
)

// A column is stored as one string of bytes, in which any row can be found
// without reading the others. It starts with a little-endian cell per row:
//
//	number  8 bytes: an IEEE 754 double
//	bool    1 byte:  0 or 1
//	code    1 byte:  a signed integer
//	fixed   2 bytes: a signed integer, in units of 0.0001
//	text    8 bytes: the offset and the length of the text, as two uint32
//
// The texts follow the cells; their offsets count from the column's first byte.

func (k Kind) cellSize() int {
	switch k {
	case KindBool, KindCode:
		return 1
	case KindFixed:
		return 2
	default:
		return 8
	}
}

// AppendEncoded appends the stored form of a column's values to dst.
func AppendEncoded(dst []byte, values Values) []byte {
	size := values.Len() * values.Kind().cellSize()
	dst = slices.Grow(dst, size)
	cells := dst[len(dst) : len(dst)+size]
	dst = dst[:len(dst)+size]

	switch values := values.(type) {
	case Numbers:
		for i, v := range values {
			binary.LittleEndian.PutUint64(cells[8*i:], math.Float64bits(v))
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
		offset := size
		for i, v := range values {
			binary.LittleEndian.PutUint32(cells[8*i:], uint32(offset))
			binary.LittleEndian.PutUint32(cells[8*i+4:], uint32(len(v)))
			offset += len(v)
		}
		dst = slices.Grow(dst, offset-size)
		for _, v := range values {
			dst = append(dst, v...)
		}
	}
	return dst
}

// decode reads rows cells and, for text, the texts that follow them in the same
// order. It keeps no reference to data.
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
	case KindText:
		values, rest := make(Texts, rows), string(data[8*rows:])
		for i := range values {
			length := textSpan(data, i).length
			values[i], rest = rest[:length], rest[length:]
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

// textSpan returns where the text of the i-th of the given cells lies.
func textSpan(cells []byte, i int) span {
	return span{
		offset: int(binary.LittleEndian.Uint32(cells[8*i:])),
		length: int(binary.LittleEndian.Uint32(cells[8*i+4:])),
	}
}
