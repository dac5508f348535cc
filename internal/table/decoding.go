package table

import (
	"encoding/binary"
	"math"
)

// decode reads a whole column. Text that is stored with a list of names comes as
// [Labels]. The result keeps no reference to data.
func decode(field Field, rows int, data []byte) Values {
	switch {
	case field.hasNames():
		return Labels{
			Names: decodeTexts(field.Names, data, rows*field.Width),
			Index: decodeIndex(field.Width, rows, data),
		}
	case field.Kind == KindText:
		return decodeTexts(rows, data, 0)
	default:
		return decodeCells(field, rows, data)
	}
}

// decodeCells reads cells of any kind but text.
func decodeCells(field Field, rows int, data []byte) Values {
	switch field.Kind {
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
	default:
		return decodeNumbers(field, rows, data)
	}
}

func decodeNumbers(field Field, rows int, data []byte) Numbers {
	order := binary.LittleEndian
	values := make(Numbers, rows)
	switch field.Kind {
	case KindScaled:
		decodeScaled(values, field, data)
	case KindSingle:
		for i := range values {
			values[i] = float64(math.Float32frombits(order.Uint32(data[4*i:])))
		}
	case KindDecimal:
		for i := range values {
			millionths := int32(order.Uint32(data[4*i:]))
			values[i] = float64(millionths) / 1e6
			if millionths == math.MinInt32 {
				values[i] = math.NaN()
			}
		}
	case KindCount:
		for i := range values {
			values[i] = float64(order.Uint16(data[2*i:]))
		}
	default:
		for i := range values {
			values[i] = math.Float64frombits(order.Uint64(data[8*i:]))
		}
	}
	return values
}

func decodeScaled(values Numbers, field Field, data []byte) {
	notANumber, negativeZero := reservedCodes(field.Width)
	factor := powersOfTen[field.Decimals]
	spareBits := uint(32-8*field.Width) % 32
	for i := range values {
		// Shifting up and down again drops the next cell's bytes, and extends the sign.
		units := int32(wordAt(data, i*field.Width)<<spareBits) >> spareBits
		switch units {
		case notANumber:
			values[i] = math.NaN()
		case negativeZero:
			values[i] = math.Copysign(0, -1)
		default:
			values[i] = float64(units) / factor
		}
	}
}

func decodeIndex(width, rows int, data []byte) []int32 {
	mask := uint32(uint64(1)<<(8*width) - 1)
	index := make([]int32, rows)
	for i := range index {
		index[i] = int32(wordAt(data, i*width) & mask)
	}
	return index
}

// wordAt reads four bytes, of which those past the end of data count as zero.
func wordAt(data []byte, offset int) uint32 {
	if offset+4 <= len(data) {
		return binary.LittleEndian.Uint32(data[offset:])
	}
	var last [4]byte
	copy(last[:], data[offset:])
	return binary.LittleEndian.Uint32(last[:])
}

// decodeTexts reads n texts whose spans lie at start in a column. They share one string.
func decodeTexts(n int, column []byte, start int) Texts {
	first := start + spanBytes*n
	all := string(column[first:])
	texts := make(Texts, n)
	for i := range texts {
		at := spanAt(column[start:], i)
		texts[i] = all[at.offset-first:][:at.length]
	}
	return texts
}

// spanAt returns the i-th of some stored spans.
func spanAt(spans []byte, i int) span {
	return span{
		offset: int(binary.LittleEndian.Uint32(spans[spanBytes*i:])),
		length: int(binary.LittleEndian.Uint32(spans[spanBytes*i+4:])),
	}
}
