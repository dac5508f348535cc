package delimited

import "slices"

// blocks gathers values whose number is not known. Growing one slice would copy them
// several times over, and leave the copies as garbage.
type blocks[T any] struct {
	full   [][]T
	latest []T
	length int
}

// append makes room for the expected number of values at first, and later for a sixteenth
// more than there are.
func (b *blocks[T]) append(values []T, expected int) {
	fitting := min(len(values), cap(b.latest)-len(b.latest))
	b.latest = append(b.latest, values[:fitting]...)
	rest := values[fitting:]
	if len(rest) > 0 {
		if b.latest != nil {
			b.full = append(b.full, b.latest)
		}
		room := max(len(rest), expected-b.length, b.length/16)
		b.latest = append(make([]T, 0, room), rest...)
	}
	b.length += len(values)
}

// take returns all the values, and lets go of the blocks.
func (b *blocks[T]) take() []T {
	all := b.latest
	if b.full != nil || cap(all) > len(all)+len(all)/8 {
		all = slices.Concat(append(b.full, b.latest)...)
	}
	*b = blocks[T]{}
	return all
}
