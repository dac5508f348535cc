package recent_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"dmh/internal/recent"
)

func TestOnlyUnusedKeysAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m recent.Map[string, *int]
		create := func() *int { return new(int) }
		busy := m.Get("busy", create)
		idle := m.Get("idle", create)
		assert.NotSame(t, busy, idle)

		for range 6 {
			time.Sleep(30 * time.Minute)
			assert.Same(t, busy, m.Get("busy", create))
		}
		assert.NotSame(t, idle, m.Get("idle", create))
	})
}
