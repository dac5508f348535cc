package table

import (
	"context"
	"math"
)

// BedGraph returns the track of the mean of the columns at some positions. Each row's mean
// is over the values that it has. Unless the query is sorted, rows follow the genome.
func (s Stored) BedGraph(ctx context.Context, query Query, name string, positions []int) (*Track, error) {
	track, err := s.placedRows(ctx, query)
	if err != nil {
		return nil, err
	}
	means, err := s.means(ctx, positions)
	if err != nil {
		return nil, err
	}
	track.leaveOutMissing(means)
	if !query.IsSorted() {
		track.sortAlongGenome()
	}
	track.needs = "coordinates or a value"
	track.header = `track type=bedGraph name="` + trackWord(name) + "\"\n"
	track.appendRest = func(dst []byte, row int) []byte { return appendNumber(dst, means[row]) }
	return track, nil
}

// means gives NaN for a row that has no value in any of the columns.
func (s Stored) means(ctx context.Context, positions []int) (Numbers, error) {
	sums := make(Numbers, s.Len)
	present := make([]int32, s.Len)
	// Storage promises no order, and a sum's last digit depends on it: read one at a time.
	for _, position := range positions {
		err := s.eachColumn(ctx, []int{position}, func(_ int, values Values) {
			for row, v := range Floats(values) {
				if !math.IsNaN(v) && !math.IsInf(v, 0) {
					sums[row] += v
					present[row]++
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for row := range sums {
		sums[row] /= float64(present[row])
	}
	return sums, nil
}
