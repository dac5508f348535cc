package jobs

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"dmh/internal/store"
)

// recheckInterval bounds the delay when no notice of a job's end arrives: it
// was deleted, or the listening connection was down.
const recheckInterval = time.Second

// Wait returns a job as soon as it has ended. It returns the job as it stands
// once patience runs out or the queue has stopped.
func (q *Queue) Wait(ctx context.Context, scope store.Scope, id uuid.UUID, patience time.Duration) (store.Job, error) {
	ended := q.waiters.add(id)
	defer q.waiters.remove(id, ended)

	deadline := time.Now().Add(patience)
	for {
		job, err := scope.Job(ctx, id)
		left := time.Until(deadline)
		if err != nil || job.State.Ended() || left <= 0 {
			return job, err
		}
		select {
		case <-ended:
		case <-time.After(min(left, recheckInterval)):
		case <-q.waiters.released:
			return scope.Job(ctx, id)
		case <-ctx.Done():
			return store.Job{}, ctx.Err()
		}
	}
}

// waiters holds a channel for each request that is waiting for a job.
type waiters struct {
	mutex    sync.Mutex
	byJob    map[uuid.UUID][]chan struct{}
	released chan struct{}
}

func newWaiters() *waiters {
	return &waiters{byJob: map[uuid.UUID][]chan struct{}{}, released: make(chan struct{})}
}

func (w *waiters) add(id uuid.UUID) chan struct{} {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	ended := make(chan struct{}, 1)
	w.byJob[id] = append(w.byJob[id], ended)
	return ended
}

func (w *waiters) remove(id uuid.UUID, ended chan struct{}) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.byJob[id] = slices.DeleteFunc(w.byJob[id], func(c chan struct{}) bool { return c == ended })
	if len(w.byJob[id]) == 0 {
		delete(w.byJob, id)
	}
}

func (w *waiters) wake(id uuid.UUID) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, ended := range w.byJob[id] {
		select {
		case ended <- struct{}{}:
		default:
		}
	}
}

func (w *waiters) releaseAll() {
	close(w.released)
}
