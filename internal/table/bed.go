package table

import (
	"context"
	"math"
	"slices"
	"strconv"
)

// maxBEDScore is the top of the scale on which browsers shade a feature.
const maxBEDScore = 1000

// A row's score comes from the first of these columns that its table has.
var (
	probabilityColumns = []string{"q_value", "p_value"}
	statisticColumns   = []string{"standardized_residual", "d", "difference", "score"}
)

// BED returns a query's rows as a BED track of six fields: the coordinates, the table's
// first column as the name, a score, and a direction in the place of the strand.
//
// The score is −100 log10 of the row's q-value or p-value, up to 1000. A table without
// one gives the size of its statistic, with 1000 for the largest. The direction is + for
// more methylation, - for less, and a dot where the table does not say.
func (s Stored) BED(ctx context.Context, query Query) (*Track, error) {
	track, err := s.placedRows(ctx, query)
	if err != nil {
		return nil, err
	}
	scores, err := s.bedScores(ctx)
	if err != nil {
		return nil, err
	}
	namePath := s.Fields[0].Path()
	columns, err := s.namedColumns(ctx, namePath, "direction", "difference")
	if err != nil {
		return nil, err
	}
	track.appendRest = func(dst []byte, row int) []byte {
		dst = append(dst, trackWord(columns[namePath].cell(row).text)...)
		dst = strconv.AppendInt(append(dst, '\t'), int64(scores[row]), 10)
		return append(dst, '\t', bedDirection(columns["direction"], columns["difference"], row))
	}
	return track, nil
}

// bedScores gives 0 for a row that has nothing to take a score from.
func (s Stored) bedScores(ctx context.Context) ([]int16, error) {
	scores := make([]int16, s.Len)
	candidates := s.positions(slices.Concat(probabilityColumns, statisticColumns)...)
	if len(candidates) == 0 {
		return scores, nil
	}
	columns, err := s.columns(ctx, candidates[:1])
	if err != nil {
		return nil, err
	}
	values := Floats(columns[0])
	largest := 0.0
	for _, v := range values {
		if math.Abs(v) > largest && !math.IsInf(v, 0) {
			largest = math.Abs(v)
		}
	}
	isProbability := slices.Contains(probabilityColumns, s.Fields[candidates[0]].Name)
	for row, v := range values {
		score := maxBEDScore * math.Abs(v) / largest
		if isProbability {
			score = -100 * math.Log10(v)
		}
		if score > 0 {
			scores[row] = int16(math.Round(min(score, maxBEDScore)))
		}
	}
	return scores, nil
}

// bedDirection goes by the word in one column, or else by the sign of the other.
// Either may be nil.
func bedDirection(direction, difference Values, row int) byte {
	switch {
	case direction != nil && direction.cell(row).text == "hyper":
		return '+'
	case direction != nil && direction.cell(row).text == "hypo":
		return '-'
	case direction != nil || difference == nil:
		return '.'
	case difference.cell(row).number > 0:
		return '+'
	case difference.cell(row).number < 0:
		return '-'
	default:
		return '.'
	}
}
