package twoclass

import "math/rand/v2"

// Resample draws, in each sample's place, one of its class.
func (l Labels) Resample(seed uint64, i int) []int {
	baseline, cases := l.Split()
	draws := random(seed, i)
	drawn := make([]int, len(l))
	for sample, isCase := range l {
		class := baseline
		if isCase {
			class = cases
		}
		drawn[sample] = class[draws.IntN(len(class))]
	}
	return drawn
}

// Folds deals each class at random into folds, and returns each sample's.
func (l Labels) Folds(folds int, seed uint64) []int {
	baseline, cases := l.Split()
	draws := random(seed, 0)
	foldOf := make([]int, len(l))
	dealt := 0
	for _, class := range [][]int{baseline, cases} {
		for _, k := range draws.Perm(len(class)) {
			foldOf[class[k]] = dealt % folds
			dealt++
		}
	}
	return foldOf
}

// Partition returns the samples that are in a fold, and the others.
func Partition(foldOf []int, fold int) (in, others []int) {
	for sample, its := range foldOf {
		if its == fold {
			in = append(in, sample)
		} else {
			others = append(others, sample)
		}
	}
	return in, others
}

func random(seed uint64, draw int) *rand.Rand {
	const spread = 0x9e3779b97f4a7c15 // keeps neighbouring draws' states apart
	return rand.New(rand.NewPCG(seed, uint64(draw+1)*spread))
}
