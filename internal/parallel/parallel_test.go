package parallel_test

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/parallel"
)

func TestEachVisitsEveryIndexOnce(t *testing.T) {
	visits := make([]int, 1000)
	require.NoError(t, parallel.Each(t.Context(), len(visits), func(i int) { visits[i]++ }))
	assert.Equal(t, slices.Repeat([]int{1}, len(visits)), visits)
}

func TestEachStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var calls atomic.Int64
	err := parallel.Each(ctx, 100_000, func(int) {
		calls.Add(1)
		cancel()
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.LessOrEqual(t, int(calls.Load()), runtime.GOMAXPROCS(0))
}

func TestEachRaisesAPanicOnTheCaller(t *testing.T) {
	defer func() {
		report := recover()
		assert.Contains(t, report, "broken")
		assert.Contains(t, report, "parallel_test.go", "it has the stack where the panic began")
	}()
	_ = parallel.Each(t.Context(), 10, func(int) { panic("broken") })
}
