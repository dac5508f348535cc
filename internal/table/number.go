package table

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// smallestPlain and largestPlain bound the numbers that are written without an exponent,
// as they do in JavaScript.
const (
	smallestPlain = 1e-6
	largestPlain  = 1e21
)

// appendNumber writes a finite number in the fewest digits that read back as it.
func appendNumber(dst []byte, v float64) []byte {
	size := math.Abs(v)
	if size != 0 && (size < smallestPlain || size >= largestPlain) {
		return strconv.AppendFloat(dst, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(dst, v, 'f', -1, 64)
}

// appendScaledNumber gives what appendNumber does, several times faster, for a number
// that is known to be exact with that many decimals.
func appendScaledNumber(dst []byte, v float64, decimals int) []byte {
	const digitsInWord = 8
	size := math.Abs(v)
	units := math.RoundToEven(size * powersOfTen[decimals])
	if units >= 1e8 || decimals >= digitsInWord || size < smallestPlain {
		return appendNumber(dst, v)
	}
	// Signs and zeros come at random, so the sign and the point are always written and then
	// kept or dropped. That is much faster than a branch which the processor cannot predict.
	signs := int(math.Float64bits(v) >> 63) // 1 if v is negative, or else 0
	dst = append(dst, '-')[:len(dst)+signs]

	// A digit 0 is a zero byte, so counting zero bits finds those at either end.
	digits := eightDigits(uint32(units))
	wholeDigits := digitsInWord - decimals
	leadingZeros := min(bits.TrailingZeros64(digits)/8, wholeDigits-1)
	dst = appendDigits(dst, digits>>(8*leadingZeros), wholeDigits-leadingZeros)

	fraction := digits >> (8 * wholeDigits)
	fractionDigits := (bits.Len64(fraction) + 7) / 8
	points := (fractionDigits + digitsInWord - 1) / digitsInWord // 1 if there is a fraction, or else 0
	dst = append(dst, '.')[:len(dst)+points]
	return appendDigits(dst, fraction, fractionDigits)
}

// eightDigits returns the decimal digits of n < 10⁸, one to a byte, with the first in the
// lowest byte. It splits them into two groups of four, four of two and eight of one. The groups
// stand side by side in a word, so one multiplication and one shift divide them all.
//
// To divide x by d, it multiplies by m = ⌈2ᵏ/d⌉ and shifts right by k. That exceeds x/d by
// x·(m·d − 2ᵏ)/(d·2ᵏ), which leaves the whole part alone while x·(m·d − 2ᵏ) < 2ᵏ:
//
//	d    k   m      m·d − 2ᵏ  largest x  x·(m·d − 2ᵏ)   x·m must fit its group
//	100  20  10486  24        9999       239,976 < 2²⁰  104,849,514 < 2³²
//	10   10  103    6         99         594 < 2¹⁰      10,197 < 2¹⁶
//
// The shift also moves each group's fraction into the top of the group below. The masks clear
// that, and keep the 7 bits of a quotient up to 99, or the 4 bits of one up to 9.
func eightDigits(n uint32) uint64 {
	// From the lowest bits up, 12345678 becomes 1234 5678, then 12 34 56 78, then 1 2 3 4 5 6 7 8.
	fours := uint64(n/10_000) | uint64(n%10_000)<<32
	hundreds := (fours * 10486 >> 20) & 0x0000007f_0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := (twos * 103 >> 10) & 0x000f_000f_000f_000f
	return tens | (twos-10*tens)<<8
}

// appendDigits writes the first count of the digits in a word.
func appendDigits(dst []byte, digits uint64, count int) []byte {
	const asciiZeros = 0x30303030_30303030
	return binary.LittleEndian.AppendUint64(dst, digits|asciiZeros)[:len(dst)+count]
}
