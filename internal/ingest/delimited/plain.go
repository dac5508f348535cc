package delimited

import (
	"encoding/binary"
	"math/bits"
)

// maxPlainBytes keeps a number's digits below 2^53, so that a float64 holds them exactly.
const maxPlainBytes = 15

var powersOfTen = [maxPlainBytes + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parsePlain reads a number such as -123.45 or 0,5, several times faster than strconv does,
// and returns its decimal mark, or 0. It declines any other spelling.
//
// The digits and the power of ten are both exact, so their quotient is the float64 nearest
// to the number, as strconv's is.
func parsePlain(cell []byte) (value float64, mark byte, ok bool) {
	if len(cell) == 0 {
		return 0, 0, false
	}
	signBytes := 0
	if cell[0] == '-' {
		signBytes = 1
	}
	cell = cell[signBytes:]

	var digits uint64
	var decimals int
	if len(cell) <= 8 && cap(cell) >= 8 {
		digits, decimals, mark, ok = readWord(binary.LittleEndian.Uint64(cell[:8]), len(cell))
	} else {
		digits, decimals, mark, ok = readDigits(cell)
	}
	signed := int64(digits) * int64(1-2*signBytes) // An integer has no −0.
	return float64(signed) / powersOfTen[decimals], mark, ok
}

// readDigits returns a number's digits as an integer, and how many of them follow its mark.
func readDigits(cell []byte) (digits uint64, decimals int, mark byte, ok bool) {
	if len(cell) == 0 || len(cell) > maxPlainBytes {
		return 0, 0, 0, false
	}
	for i, b := range cell {
		switch {
		case b-'0' <= 9:
			digits = 10*digits + uint64(b-'0')
		case (b == '.' || b == ',') && mark == 0 && len(cell) > 1:
			mark = b
			decimals = len(cell) - 1 - i
		default:
			return 0, 0, 0, false
		}
	}
	return digits, decimals, mark, true
}

// readWord is readDigits for the first length bytes of a word. It has no loop, whose end
// the processor would mispredict in each cell.
func readWord(word uint64, length int) (digits uint64, decimals int, mark byte, ok bool) {
	// Each digit becomes its value, and the cell moves up so that zeros lead it.
	word = (word ^ '0'*everyByte) << ((64 - 8*length) & 63)
	const topBits, pastNine = 0x80 * everyByte, (0x80 - 10) * everyByte
	others := (word&^topBits + pastNine | word) & topBits

	if others != 0 {
		at := bits.TrailingZeros64(others) & 56
		mark = byte(word>>at) ^ '0'
		if others&(others-1) != 0 || mark != '.' && mark != ',' || length == 1 {
			return 0, 0, 0, false
		}
		// The digits before the mark move up into its place.
		before := uint64(1)<<at - 1
		word = word&before<<8 | word&(^before<<8)
		decimals = 7 - at/8
	}

	// Neighbouring digits are joined into pairs, then fours, then all eight.
	word = (word*10 + word>>8) & 0x00FF00FF00FF00FF
	word = (word*100 + word>>16) & 0x0000FFFF0000FFFF
	word = (word*10_000 + word>>32) & 0xFFFFFFFF
	return word, decimals, mark, length > 0
}
