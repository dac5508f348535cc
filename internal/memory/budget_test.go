package memory_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"dmh/internal/memory"
)

var busy, quiet = uuid.UUID{1}, uuid.UUID{2}

func TestWaitingJobsKeepTheirOrderAndLetRequestsAndOtherProjectsPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := memory.NewBudget(100)
		admitted := make(chan int64, 2)
		running := budget.JobLease()
		require.NoError(t, running.Ensure(t.Context(), busy, 60))
		for _, bytes := range []int64{95, 10} {
			go func() {
				lease := budget.JobLease()
				defer lease.Release()
				if lease.Ensure(t.Context(), busy, bytes) == nil {
					admitted <- bytes
					time.Sleep(time.Second)
				}
			}()
			synctest.Wait()
		}

		request := budget.Lease()
		othersJob := budget.JobLease()
		require.NoError(t, request.TryEnsure(busy, 10))
		require.NoError(t, othersJob.TryEnsure(quiet, 30))
		request.Release()
		othersJob.Release()
		synctest.Wait()
		require.Empty(t, admitted)

		running.Release()
		require.Equal(t, []int64{95, 10}, []int64{<-admitted, <-admitted})
		time.Sleep(time.Minute)
	})
}

func TestManyLeasesOfOneProjectLeaveAQuarterToOthers(t *testing.T) {
	budget := memory.NewBudget(100)
	granted := 0
	for budget.Lease().TryEnsure(busy, 5) == nil {
		granted++
	}
	require.Equal(t, 15, granted)
	require.NoError(t, budget.Lease().TryEnsure(quiet, 25))
}

func TestOneLeaseMayTakeEverythingAndGiveSomeBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := memory.NewBudget(100)
		large := budget.Lease()
		later := budget.Lease()
		require.ErrorIs(t, large.TryEnsure(busy, 101), memory.ErrTooLarge)
		require.NoError(t, large.TryEnsure(busy, 100))

		patience, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.ErrorIs(t, later.Ensure(patience, quiet, 90), memory.ErrBusy)

		time.AfterFunc(time.Second, func() { large.Shrink(10) })
		require.NoError(t, later.Ensure(t.Context(), quiet, 90))
		require.ErrorIs(t, later.TryEnsure(quiet, 91), memory.ErrBusy)
	})
}
