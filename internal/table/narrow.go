package table

import (
	"math"
	"slices"
)

// PostgreSQL's part of an upload's time grows with the bytes that it writes. These are
// Numbers that need fewer than eight each.
type (
	counts   struct{ Numbers } // as a 16-bit scanner writes them
	singles  struct{ Numbers } // that a float32 holds exactly
	decimals struct{ Numbers } // that were written with up to six decimals
)

func (counts) Kind() Kind   { return KindCount }
func (singles) Kind() Kind  { return KindSingle }
func (decimals) Kind() Kind { return KindDecimal }

// Narrow returns values in the form that takes the least storage. They read back as
// they were.
func Narrow(values Values) Values {
	switch numbers, ok := values.(Numbers); {
	case !ok:
		return values
	case areCounts(numbers):
		return counts{numbers}
	case areSingles(numbers):
		return singles{numbers}
	case areDecimals(numbers):
		return decimals{numbers}
	}
	return values
}

// Narrowed applies [Narrow] to every column.
func (t Table) Narrowed() Table {
	t.Columns = slices.Clone(t.Columns)
	for i, column := range t.Columns {
		t.Columns[i].Values = Narrow(column.Values)
	}
	return t
}

func areCounts(numbers Numbers) bool {
	return !slices.ContainsFunc(numbers, func(v float64) bool { return math.Float64bits(float64(uint16(v))) != math.Float64bits(v) })
}

func areSingles(numbers Numbers) bool {
	return !slices.ContainsFunc(numbers, func(v float64) bool {
		// Testing the bits is several times faster than converting.
		const spareBits = 1<<(52-23) - 1
		size := math.Abs(v)
		return (math.Float64bits(v)&spareBits != 0 || size > math.MaxFloat32 || size < 0x1p-126 && v != 0) && !math.IsNaN(v)
	})
}

func areDecimals(numbers Numbers) bool {
	return !slices.ContainsFunc(numbers, func(v float64) bool {
		return math.Float64bits(fromMillionths(toMillionths(v))) != math.Float64bits(v) && !math.IsNaN(v)
	})
}

func toMillionths(v float64) int32 {
	if math.IsNaN(v) {
		return math.MinInt32
	}
	return int32(math.RoundToEven(v * 1e6))
}

// fromMillionths divides, since that rounds just as parsing the decimal did.
func fromMillionths(n int32) float64 {
	if n == math.MinInt32 {
		return math.NaN()
	}
	return float64(n) / 1e6
}
