package jobs

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"

	"dmh/internal/store"
	"dmh/internal/webhook"
)

const (
	// senders is how many events a process has in flight. They only wait on the network.
	senders = 64

	longestBackoff = 6 * time.Hour
)

// deliverer sends events to webhooks.
type deliverer struct {
	river.WorkerDefaults[store.Dispatch]

	store  *store.Store
	sender *webhook.Sender
	tries  *prometheus.CounterVec
}

// NextRetry triples the delay from a second, and spreads it so that a receiver that
// comes back is not met by every event at once.
func (d *deliverer) NextRetry(dispatch *river.Job[store.Dispatch]) time.Time {
	seconds := min(math.Pow(3, float64(dispatch.Attempt-1)), longestBackoff.Seconds()) * (1 + rand.Float64()/5)
	return time.Now().Add(time.Duration(seconds * float64(time.Second)))
}

func (d *deliverer) Work(ctx context.Context, dispatch *river.Job[store.Dispatch]) error {
	id := dispatch.Args.DeliveryID
	outgoing, err := d.store.PendingDelivery(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}

	try, state := store.Try{At: time.Now()}, store.Delivered
	try.Status, err = d.sender.Send(ctx, webhook.Event{ID: id.String(), URL: outgoing.URL, Secret: outgoing.Secret, Payload: outgoing.Payload})
	if err != nil {
		if try.Error, state = err.Error(), store.Pending; dispatch.Attempt >= dispatch.MaxAttempts {
			state = store.Undelivered
		}
	}
	d.tries.WithLabelValues(string(state)).Inc()
	return errors.Join(err, d.store.RecordTry(ctx, id, try, state))
}
