package e2e_test

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/service"
	"dmh/internal/store"
)

func withLocalWebhooks(c *service.Config) {
	c.WebhookNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

// receiver passes on the events that it accepts.
type receiver struct {
	*httptest.Server

	events chan event
	fault  atomic.Pointer[http.HandlerFunc] // answers instead, while it is set
}

type event struct {
	header http.Header
	body   []byte
}

func newReceiver(tb testing.TB) *receiver {
	tb.Helper()
	r := &receiver{events: make(chan event, 100)}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if fault := r.fault.Load(); fault != nil {
			(*fault)(w, request)
		} else {
			r.events <- event{request.Header, body}
		}
	}))
	tb.Cleanup(r.Close)
	return r
}

func (h *harness) deliveries(hook api.Webhook) []api.Delivery {
	h.tb.Helper()
	return listAll[api.Delivery](h, "/v1/webhooks/"+hook.ID.String()+"/deliveries")
}

func TestEventsAreSignedLoggedAndReplayed(t *testing.T) {
	r := newReceiver(t)
	h := start(t, withLocalWebhooks, withWorkers(0))
	hook := create[api.Webhook](h, "/v1/webhooks", `{"url": "`+r.URL+`"}`)
	assert.NotContains(t, h.get("/v1/webhooks"), hook.Secret)
	_, other := h.newProject("other")
	other.post(other.store(small(t)))

	jobs := experimentPath(h.store(small(t))) + "/jobs"
	h.send(http.MethodPost, jobPath(new(create[api.Job](h, jobs, mldaJob)))+"/cancel", "")
	create[api.Job](h, jobs, `{"method": "mlda", "params": {"baseline": "sensitive", "consistency_rate": 0.01, "grid_steps": 2}}`)
	create[api.Job](h, jobs, `{"method": "mlda", "params": {"baseline": "sensitive"}, "external_id": "J-7"}`)
	h = startOn(t, h.db, withLocalWebhooks)

	verifier, err := standardwebhooks.NewWebhook(hook.Secret)
	require.NoError(t, err)
	byType := map[string]event{}
	for range 3 {
		got := <-r.events
		require.NoError(t, verifier.Verify(got.body, got.header))
		byType[decode[struct{ Type string }](t, string(got.body)).Type] = got
	}
	assert.Contains(t, string(byType["job.succeeded"].body), `"external_id": "J-7"`)
	assert.Contains(t, string(byType["job.failed"].body), "step 9")

	id := byType["job.cancelled"].header.Get("webhook-id")
	eventually(t, func() bool {
		return len(listAll[api.Delivery](h, "/v1/webhooks/"+hook.ID.String()+"/deliveries?state=delivered")) == 3
	}, "all are logged")
	create[api.Delivery](h, "/v1/deliveries/"+id+"/replay", "")
	again := <-r.events
	assert.Equal(t, []any{id, byType["job.cancelled"].body}, []any{again.header.Get("webhook-id"), again.body})
	assert.Len(t, h.deliveries(hook), 3, "the other project's job is not among them")
}

func TestFaultyReceiversDelayNoJobAndGetTheirEventsLater(t *testing.T) {
	down := newReceiver(t)
	slow := newReceiver(t)
	redirecting := newReceiver(t)
	elsewhere := newReceiver(t)
	down.Close()
	woken := make(chan struct{})
	slow.fault.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		<-woken
		w.WriteHeader(http.StatusGatewayTimeout)
	})))
	redirecting.fault.Store(new(http.HandlerFunc(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)))

	h := start(t, withLocalWebhooks, withWorkers(1))
	hooks := map[*receiver]api.Webhook{}
	for _, r := range []*receiver{down, slow, redirecting} {
		hooks[r] = create[api.Webhook](h, "/v1/webhooks", `{"url": "`+r.URL+`"}`)
	}
	const jobs = 3
	e := h.store(small(t))
	for range jobs {
		h.mlda(e, params{"baseline": "sensitive"})
	}
	assert.Empty(t, h.deliveries(hooks[slow])[jobs-1].Tries, "the one worker went on while the first event was still in flight")
	for r, want := range map[*receiver]string{down: "connection refused", redirecting: "not followed"} {
		eventually(t, func() bool { return len(h.deliveries(hooks[r])[0].Tries) > 0 }, want)
		assert.Contains(t, h.deliveries(hooks[r])[0].Tries[0].Error, want)
	}

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", down.Listener.Addr().String())
	require.NoError(t, err)
	back := &httptest.Server{Listener: listener, Config: &http.Server{Handler: down.Config.Handler}}
	back.Start()
	defer back.Close()
	slow.fault.Store(nil)
	redirecting.fault.Store(nil)
	close(woken)
	for r := range hooks {
		for range jobs {
			<-r.events
		}
	}
	assert.Empty(t, elsewhere.events)
}

// refuse makes a receiver answer with a status, and with headers that come in pairs.
func (r *receiver) refuse(status int, headers ...string) {
	r.fault.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
	})))
}

func (h *harness) register(r *receiver) api.Webhook {
	h.tb.Helper()
	return create[api.Webhook](h, "/v1/webhooks", `{"url": "`+r.URL+`"}`)
}

// cancelledJob is the quickest way to an event.
func (h *harness) cancelledJob(e *api.Experiment) {
	h.tb.Helper()
	require.Equal(h.tb, http.StatusOK, h.send(http.MethodPost, jobPath(h.post(e))+"/cancel", "").status)
}

func TestReplaysLeaveOneRoundOfTries(t *testing.T) {
	r := newReceiver(t)
	r.refuse(http.StatusInternalServerError)
	h := start(t, withLocalWebhooks, withWorkers(0))
	hook := h.register(r)
	h.cancelledJob(h.store(small(t)))
	for range 5 {
		create[api.Delivery](h, "/v1/deliveries/"+h.deliveries(hook)[0].ID.String()+"/replay", "")
	}
	assert.NotContains(t, h.get("/metrics"), "dmh_webhook_oldest_pending_age_seconds 0\n")

	startOn(t, h.db, withLocalWebhooks)
	eventually(t, func() bool {
		return h.count(`SELECT count(*) FROM river_job WHERE kind = 'webhook' AND state = 'completed'`) == 5
	}, "the first five rounds end")
	eventually(t, func() bool { return len(h.deliveries(hook)[0].Tries) > 0 }, "the last one goes on")
}

func TestReceiverThatIsGoneGetsNothingUntilAReplay(t *testing.T) {
	r := newReceiver(t)
	r.refuse(http.StatusGone)
	h := start(t, withLocalWebhooks)
	hook := h.register(r)
	e := h.store(small(t))
	h.mlda(e, params{"baseline": "sensitive"})
	eventually(t, func() bool { return len(h.deliveries(hook)[0].Tries) > 0 }, "it is tried")
	assert.NotNil(t, decode[api.WebhookList](t, h.get("/v1/webhooks")).Items[0].DisabledAt)

	r.fault.Store(nil)
	h.mlda(e, params{"baseline": "sensitive"})
	deliveries := h.deliveries(hook)
	for _, delivery := range deliveries {
		assert.Equal(t, api.DeliveryStateFailed, delivery.State)
	}
	create[api.Delivery](h, "/v1/deliveries/"+deliveries[1].ID.String()+"/replay", "")
	assert.Equal(t, deliveries[1].ID.String(), (<-r.events).header.Get("webhook-id"))
	assert.Nil(t, decode[api.WebhookList](t, h.get("/v1/webhooks")).Items[0].DisabledAt)
	assert.Empty(t, h.deliveries(hook)[0].Tries)
}

func TestRetryAfterHoldsBackAllOfAWebhooksEvents(t *testing.T) {
	r := newReceiver(t)
	r.refuse(http.StatusTooManyRequests, "Retry-After", "3600")
	h := start(t, withLocalWebhooks)
	hook := h.register(r)
	e := h.store(small(t))
	h.mlda(e, params{"baseline": "sensitive"})
	eventually(t, func() bool { return len(h.deliveries(hook)[0].Tries) > 0 }, "it is tried")
	h.mlda(e, params{"baseline": "sensitive"})

	eventually(t, func() bool {
		return h.count(`SELECT count(*) FROM river_job WHERE scheduled_at > now() + interval '50 minutes'`) == 2
	}, "both events wait for the hour")
	deliveries := h.deliveries(hook)
	assert.Empty(t, deliveries[0].Tries)
	assert.Len(t, deliveries[1].Tries, 1)
}

func TestSlowReceiverDelaysNoOtherProjectsEvent(t *testing.T) {
	slow := newReceiver(t)
	quick := newReceiver(t)
	woken := make(chan struct{})
	slow.fault.Store(new(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-woken })))
	h := start(t, withLocalWebhooks, withWorkers(0))
	_, other := h.newProject("other")
	for range store.MaxWebhooks {
		h.register(slow)
	}
	other.register(quick)
	e := h.store(small(t))
	for range 30 { // Their 600 events outnumber the senders.
		h.cancelledJob(e)
	}
	other.cancelledJob(other.store(small(t)))

	startOn(t, h.db, withLocalWebhooks)
	defer close(woken)
	<-quick.events
	const ended = `SELECT count(*) FROM deliveries WHERE tries <> '[]' AND state = 'pending'`
	assert.Zero(t, h.count(ended), "it came before any send to the slow receiver had timed out")
}
