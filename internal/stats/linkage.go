package stats

import (
	"math"
	"slices"
)

// Distance returns the Euclidean distance between two columns, over some rows. As in R's dist,
// the sum over the rows where neither is NaN is scaled up to all of them. It is NaN if there
// is no such row.
func Distance(a, b []float64, rows []int) float64 {
	var sum, shared float64
	for _, row := range rows {
		if d := a[row] - b[row]; !math.IsNaN(d) {
			sum += d * d
			shared++
		}
	}
	return math.Sqrt(sum * float64(len(rows)) / shared)
}

// Distances returns the [Distance] between each two columns. Those that have none are as far
// apart as any.
func Distances(columns [][]float64, rows []int) [][]float64 {
	distances := make([][]float64, len(columns))
	furthest := 0.0
	for i, a := range columns {
		distances[i] = make([]float64, len(columns))
		for j, b := range columns[:i] {
			distances[i][j] = Distance(a, b, rows)
			if distances[i][j] > furthest {
				furthest = distances[i][j]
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
	members := make([][]int, len(distances))
	active := make([]int, len(distances))
	for i := range members {
		members[i] = []int{i}
		active[i] = i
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
		last := chain[len(chain)-1]
		previous := -1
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

		a := min(last, nearest)
		b := max(last, nearest)
		merges = append(merges, Merge{Left: members[a], Right: members[b], Height: distances[a][b]})
		sizeA := float64(len(members[a]))
		sizeB := float64(len(members[b]))
		for _, other := range active {
			distances[a][other] = (sizeA*distances[a][other] + sizeB*distances[b][other]) / (sizeA + sizeB)
			distances[other][a] = distances[a][other]
		}
		members[a] = slices.Concat(members[a], members[b])
		chain = chain[:len(chain)-2]
		active = slices.DeleteFunc(active, func(i int) bool { return i == b })
	}
	return merges
}
