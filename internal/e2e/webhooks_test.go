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

func newReceiver(t *testing.T) *receiver {
	t.Helper()
	r := &receiver{events: make(chan event, 100)}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if fault := r.fault.Load(); fault != nil {
			(*fault)(w, request)
		} else {
			r.events <- event{request.Header, body}
		}
	}))
	t.Cleanup(r.Close)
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
	create[api.Job](h, jobs, `{"method": "mlda", "params": {"baseline": "sensitive", "exclude": "S01.1"}}`)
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
	assert.Contains(t, string(byType["job.failed"].body), "exactly two arrays")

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
	down, slow, redirecting, elsewhere := newReceiver(t), newReceiver(t), newReceiver(t), newReceiver(t)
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
