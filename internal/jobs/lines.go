package jobs

import (
	"context"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"dmh/internal/recent"
)

const (
	// sendsPerWebhook is the most events that one webhook has in flight from a process.
	sendsPerWebhook = 8

	// linePatience is how long an event holds a sender while it waits for its webhook. It lets a
	// burst through to a quick receiver.
	linePatience = 200 * time.Millisecond

	// comebacksPerSecond spaces the events that were turned away, so that a long line
	// does not keep the queue busy.
	comebacksPerSecond = 10
)

// webhookLines keeps a slow receiver from holding all the senders.
type webhookLines struct {
	byWebhook recent.Map[uuid.UUID, webhookLine]
}

// webhookLine admits the events of one webhook.
type webhookLine struct {
	sends     *semaphore.Weighted
	comebacks *rate.Limiter
}

func (l *webhookLines) of(webhook uuid.UUID) webhookLine {
	return l.byWebhook.Get(webhook, newWebhookLine)
}

func newWebhookLine() webhookLine {
	return webhookLine{sends: semaphore.NewWeighted(sendsPerWebhook), comebacks: rate.NewLimiter(comebacksPerSecond, 1)}
}

// enter reports whether an event may be sent now. If so, leave must follow.
func (l webhookLine) enter(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, linePatience)
	defer cancel()
	return l.sends.Acquire(ctx, 1) == nil
}

func (l webhookLine) leave() {
	l.sends.Release(1)
}

// comeBackIn gives an event that was turned away the next free time to ask again.
func (l webhookLine) comeBackIn() time.Duration {
	return l.comebacks.Reserve().Delay()
}
