package jobs

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"

	"dmh/internal/store"
	"dmh/internal/webhook"
)

const (
	// senders is how many events a process has in hand. They only wait on the network. One
	// project, with all its webhooks slow, holds under a third of them.
	senders = 512

	// longestBackoff also bounds the pause that a receiver may ask for.
	longestBackoff = 6 * time.Hour
)

// deliverer sends events to webhooks.
type deliverer struct {
	river.WorkerDefaults[store.Round]

	store  *store.Store
	sender *webhook.Sender
	lines  *webhookLines
	tries  *prometheus.CounterVec
}

// NextRetry triples the delay from a second, and spreads it so that a receiver that
// comes back is not met by every event at once.
func (*deliverer) NextRetry(round *river.Job[store.Round]) time.Time {
	tries := round.Attempt // in River's sense of the word
	seconds := min(math.Pow(3, float64(tries-1)), longestBackoff.Seconds())
	seconds *= 1 + rand.Float64()/5
	return time.Now().Add(time.Duration(seconds * float64(time.Second)))
}

// Work tries a delivery once, or snoozes, which uses up no try.
func (d *deliverer) Work(ctx context.Context, round *river.Job[store.Round]) error {
	outgoing, err := d.store.PendingDelivery(ctx, round.Args)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	if outgoing.Pause > 0 {
		return river.JobSnooze(outgoing.Pause)
	}

	line := d.lines.of(outgoing.WebhookID)
	if !line.enter(ctx) {
		return river.JobSnooze(line.comeBackIn())
	}
	defer line.leave()
	isLastTry := round.Attempt >= round.MaxAttempts
	return d.try(ctx, round.Args, outgoing, isLastTry)
}

// try sends an event and records the outcome. It returns an error to have it tried again.
func (d *deliverer) try(ctx context.Context, round store.Round, outgoing store.Outgoing, isLast bool) error {
	try := store.Try{At: time.Now()}
	event := webhook.Event{ID: round.DeliveryID.String(), URL: outgoing.URL, Secret: outgoing.Secret, Payload: outgoing.Payload}
	answer, failure := d.sender.Send(ctx, event)
	try.Status = answer.Status

	state := store.Delivered
	if failure != nil {
		try.Error = failure.Error()
		state = store.Pending
		if isLast || answer.Status == http.StatusGone {
			state = store.Undelivered
		}
	}
	d.tries.WithLabelValues(string(state)).Inc()
	return errors.Join(failure, d.heed(ctx, outgoing, answer), d.store.RecordTry(ctx, round, try, state))
}

// heed does what a receiver asks for all its events, as the Standard Webhooks specification says.
func (d *deliverer) heed(ctx context.Context, outgoing store.Outgoing, answer webhook.Answer) error {
	switch {
	case answer.Status == http.StatusGone:
		return d.store.DisableWebhook(ctx, outgoing.WebhookID)
	case answer.RetryAfter > 0:
		return d.store.PauseWebhook(ctx, outgoing.WebhookID, min(answer.RetryAfter, longestBackoff))
	}
	return nil
}
