package table

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"dmh/internal/parallel"
)

// PostgreSQL's part of an upload's time grows with the bytes that it writes. These are
// Numbers that need fewer than eight each.
type (
	counts  struct{ Numbers } // as a 16-bit scanner writes them
	singles struct{ Numbers } // that a float32 holds exactly

	// scaled numbers were written with few decimals. Each is a whole number of units of the
	// last decimal, which takes width bytes.
	scaled struct {
		Numbers

		decimals, width int
	}
)

func (counts) Kind() Kind  { return KindCount }
func (singles) Kind() Kind { return KindSingle }
func (scaled) Kind() Kind  { return KindScaled }

// powersOfTen has an entry for each number of decimals that scaled numbers can have.
var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// Narrow returns values in the form that takes the least storage. They read back as
// they were, bit for bit.
func Narrow(values Values) Values {
	numbers, isNumbers := values.(Numbers)
	if !isNumbers {
		return values
	}
	asScaled, isScaled := scale(numbers)
	switch {
	case isScaled && asScaled.width > KindCount.cellSize() && areCounts(numbers):
		return counts{numbers}
	case isScaled:
		return asScaled
	case areSingles(numbers):
		return singles{numbers}
	}
	return values
}

// Narrowed applies [Narrow] to every column.
func (t Table) Narrowed() Table {
	t.Columns = slices.Clone(t.Columns)
	_ = parallel.Each(context.Background(), len(t.Columns), func(i int) { // It fails only if cancelled.
		t.Columns[i].Values = Narrow(t.Columns[i].Values)
	})
	return t
}

func areCounts(numbers Numbers) bool {
	for _, v := range numbers {
		if math.Float64bits(float64(uint16(v))) != math.Float64bits(v) {
			return false
		}
	}
	return true
}

func areSingles(numbers Numbers) bool {
	const bitsPastSingle = 1<<(52-23) - 1 // Testing them is several times faster than converting.
	for _, v := range numbers {
		size := math.Abs(v)
		isInRange := size == 0 || 0x1p-126 <= size && size <= math.MaxFloat32
		isSingle := isInRange && math.Float64bits(v)&bitsPastSingle == 0
		if !isSingle && !math.IsNaN(v) {
			return false
		}
	}
	return true
}

// scale finds the fewest decimals that give every number exactly, and reports whether
// the units then fit in four bytes.
func scale(numbers Numbers) (scaled, bool) {
	decimals := 0
	factor := 1.0
	largest := 0.0
	for _, v := range numbers {
		// Dividing rounds just as parsing the decimal did. A number that is exact with
		// some decimals is exact with more, so the earlier ones need no second look.
		for math.RoundToEven(v*factor)/factor != v && !math.IsNaN(v) {
			decimals++
			if decimals == len(powersOfTen) {
				return scaled{}, false
			}
			factor = powersOfTen[decimals]
		}
		if math.Abs(v) > largest {
			largest = math.Abs(v)
		}
	}
	// The two lowest integers of a width are not units: see reservedCodes.
	lowestNeeded := math.RoundToEven(largest*factor) + 1
	if lowestNeeded > math.MaxInt32 {
		return scaled{}, false
	}
	signedBits := bits.Len32(uint32(lowestNeeded)) + 1
	return scaled{Numbers: numbers, decimals: decimals, width: (signedBits + 7) / 8}, true
}

// reservedCodes returns the integers of a width that stand for what no count of units can.
// Negative zero is common, as it is what a small negative ratio is rounded to.
func reservedCodes(width int) (notANumber, negativeZero int32) {
	lowest := int32(-1) << (8*width - 1)
	return lowest, lowest + 1
}

// indexWidth returns the bytes that a position in a list of that many names takes.
func indexWidth(names int) int {
	return max((bits.Len(uint(names))+7)/8, 1)
}
