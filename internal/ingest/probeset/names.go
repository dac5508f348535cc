package probeset

import (
	"context"
	"hash/maphash"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"dmh/internal/ingest/delimited"
	"dmh/internal/parallel"
)

// unnamedProbe stands in for an empty or NA probe name.
const unnamedProbe = "unnamed"

// withoutReplicateNumber returns the name that a replicate spot had in its file.
func withoutReplicateNumber(name string) string {
	at := strings.LastIndexByte(name, '#')
	if at > 0 && delimited.IsWhole(name[at+1:]) {
		return name[:at]
	}
	return name
}

// makeUnique renames replicate spots name#2, name#3 and so on, and returns how many spots had
// no name at all.
func makeUnique(ctx context.Context, names []string) (unnamed int, err error) {
	taken := map[string]bool{} // the file's own names that could be handed out
	for row, name := range names {
		if name == "" {
			names[row] = unnamedProbe
			unnamed++
		} else if strings.IndexByte(name, '#') >= 0 {
			taken[name] = true
		}
	}
	repeats, err := repeatedRows(ctx, names)

	latest := map[string]int{}
	for _, row := range repeats {
		name := names[row]
		number := max(latest[name], 1) + 1
		for taken[name+"#"+strconv.Itoa(number)] {
			number++
		}
		latest[name] = number
		names[row] = name + "#" + strconv.Itoa(number)
	}
	return unnamed, err
}

// repeatedRows lists the rows whose name is that of an earlier row, in order.
//
// One map of millions of names would miss the cache with each, so the names are dealt into
// buckets by their hashes, and each bucket is searched on its own.
func repeatedRows(ctx context.Context, names []string) ([]int, error) {
	const bucketBits = 12 // for about 4,000 names in a bucket
	type entry struct {
		hash uint32
		row  int32
	}
	buckets := make([][]entry, 1<<bits.Len(uint(len(names)>>bucketBits)))
	for i := range buckets {
		buckets[i] = make([]entry, 0, len(names)/len(buckets)*9/8)
	}
	seed := maphash.MakeSeed()
	for row, name := range names {
		hash := maphash.String(seed, name)
		bucket := &buckets[int(hash>>33)&(len(buckets)-1)]
		*bucket = append(*bucket, entry{hash: uint32(hash), row: int32(row)})
	}

	repeats := make([][]int, len(buckets))
	err := parallel.EachWith(ctx, len(buckets), func(scratch *[]*entry, i int) {
		// This is a hash table with open addressing, at most half full.
		size := 2 << bits.Len(uint(len(buckets[i])))
		*scratch = slices.Grow((*scratch)[:0], size)
		slots := (*scratch)[:size]
		clear(slots)
		for k, e := range buckets[i] {
			slot := int(e.hash) & (size - 1)
			for slots[slot] != nil && (slots[slot].hash != e.hash || names[slots[slot].row] != names[e.row]) {
				slot = (slot + 1) & (size - 1)
			}
			if slots[slot] == nil {
				slots[slot] = &buckets[i][k]
			} else {
				repeats[i] = append(repeats[i], int(e.row))
			}
		}
	})
	all := slices.Concat(repeats...)
	slices.Sort(all)
	return all, err
}

func rowsByName(names []string) map[string]int {
	rows := make(map[string]int, len(names))
	for row, name := range names {
		rows[name] = row
	}
	return rows
}
