package stats

import (
	"math"
	"slices"
)

// Distances returns the Euclidean distance between each two columns, over some
// rows. As in R's dist, a sum over the rows where both have a value is scaled up to
// all of them. Columns with no such row are as far apart as any.
func Distances(columns [][]float64, rows []int) [][]float64 {
	distances, furthest := make([][]float64, len(columns)), 0.0
	for i, a := range columns {
		distances[i] = make([]float64, len(columns))
		for j, b := range columns[:i] {
			sum, shared := 0.0, 0
			for _, row := range rows {
				if d := a[row] - b[row]; !math.IsNaN(d) {
					sum, shared = sum+d*d, shared+1
				}
			}
			if distances[i][j] = math.Sqrt(sum * float64(len(rows)) / float64(shared)); shared > 0 {
				furthest = max(furthest, distances[i][j])
			}
		}
	}
	for i := range distances {
		for j := range i {
			if math.IsNaN(distances[i][j]) {
				distances[i][j] = furthest
			}
			distances[j][i] = distances[i][j]
		}
	}
	return distances
}

// Merge is one step of a hierarchical clustering.
type Merge struct {
	Left, Right []int // the points on each side, in the order of the tree's leaves
	Height      float64
}

// AverageLinkage clusters points by their distances (UPGMA), which it overwrites.
// It follows chains of nearest neighbours, in quadratic time, so a merge comes
// after those below it and the root is last, but heights are not in order.
func AverageLinkage(distances [][]float64) []Merge {
	members, active := make([][]int, len(distances)), make([]int, len(distances))
	for i := range members {
		members[i], active[i] = []int{i}, i
	}
	var (
		merges []Merge
		chain  []int
	)
	for len(active) > 1 {
		if len(chain) == 0 {
			chain = append(chain, active[0])
		}
		// On a tie the chain turns back, so it cannot run in a circle.
		last, previous := chain[len(chain)-1], -1
		if len(chain) > 1 {
			previous = chain[len(chain)-2]
		}
		nearest := previous
		for _, other := range active {
			if other != last && (nearest < 0 || distances[last][other] < distances[last][nearest]) {
				nearest = other
			}
		}
		if nearest != previous {
			chain = append(chain, nearest)
			continue
		}

		a, b := min(last, nearest), max(last, nearest)
		merges = append(merges, Merge{Left: members[a], Right: members[b], Height: distances[a][b]})
		sizeA, sizeB := float64(len(members[a])), float64(len(members[b]))
		for _, other := range active {
			distances[a][other] = (sizeA*distances[a][other] + sizeB*distances[b][other]) / (sizeA + sizeB)
			distances[other][a] = distances[a][other]
		}
		members[a], chain = slices.Concat(members[a], members[b]), chain[:len(chain)-2]
		active = slices.DeleteFunc(active, func(i int) bool { return i == b })
	}
	return merges
}
