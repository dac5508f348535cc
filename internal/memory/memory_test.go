package memory_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/internal/memory"
)

func TestWaitingJobsKeepTheirOrderAndLetRequestsPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget, admitted := memory.NewBudget(100), make(chan int64, 2)
		running := budget.Lease()
		require.NoError(t, running.EnsureGivingWay(t.Context(), 60))
		for _, bytes := range []int64{95, 10} {
			go func() {
				lease := budget.Lease()
				defer lease.Release()
				if lease.EnsureGivingWay(t.Context(), bytes) == nil {
					admitted <- bytes
					time.Sleep(time.Second)
				}
			}()
			synctest.Wait()
		}

		patience, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		request := budget.Lease()
		require.NoError(t, request.Ensure(patience, 40))
		request.Release()
		time.Sleep(time.Minute)
		require.Empty(t, admitted)

		running.Release()
		require.Equal(t, []int64{95, 10}, []int64{<-admitted, <-admitted})
		time.Sleep(time.Minute)
	})
}
