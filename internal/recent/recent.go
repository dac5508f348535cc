// Package recent keeps a value for each key that is in use, such as a limiter for each project.
package recent

import (
	"maps"
	"sync"
	"time"
)

// forgetAfter is far longer than any request or delivery holds a value, so that two users
// of one key have the same one.
const forgetAfter = time.Hour

// Map makes a key's value on first use, and forgets it when nobody has asked for it in an hour
// or more. The zero Map is empty. It is safe for concurrent use.
type Map[K comparable, V any] struct {
	mu       sync.Mutex
	entries  map[K]entry[V]
	prunedAt time.Time
}

type entry[V any] struct {
	value  V
	usedAt time.Time
}

// Get returns a key's value, and calls create for it if there is none.
func (m *Map[K, V]) Get(key K, create func() V) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries == nil {
		m.entries = map[K]entry[V]{}
	}

	now := time.Now()
	if now.Sub(m.prunedAt) > forgetAfter {
		maps.DeleteFunc(m.entries, func(_ K, e entry[V]) bool { return now.Sub(e.usedAt) > forgetAfter })
		m.prunedAt = now
	}

	e, found := m.entries[key]
	if !found {
		e.value = create()
	}
	e.usedAt = now
	m.entries[key] = e
	return e.value
}
