package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// flakyNetwork lies between the browser and the service, and fails in the way that a test asks for.
type flakyNetwork struct {
	url string

	mutex    sync.Mutex
	fault    networkFault
	affected string // a part of the requests' method and URL, such as "POST /v1/experiments"
	released chan struct{}
	hits     int
}

type networkFault int

const (
	noFault       networkFault = iota
	dropRequests               // they never reach the service
	dropAnswers                // the service carries them out, and the answer breaks off
	delayRequests              // they reach the service only after repair
)

func newFlakyNetwork(t *testing.T, service string) *flakyNetwork {
	t.Helper()
	target, err := url.Parse(service)
	require.NoError(t, err)
	transport := &http.Transport{}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = transport
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }

	n := &flakyNetwork{released: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { n.serve(w, r, proxy) }))
	t.Cleanup(func() {
		n.repair()
		server.Close()
		transport.CloseIdleConnections()
	})
	n.url = server.URL
	return n
}

func (n *flakyNetwork) serve(w http.ResponseWriter, r *http.Request, service http.Handler) {
	fault, released := n.faultOf(r)
	switch fault {
	case dropRequests:
		panic(http.ErrAbortHandler)
	case dropAnswers:
		service.ServeHTTP(httptest.NewRecorder(), r)
		// Chromium itself repeats a request that got no byte of an answer.
		w.WriteHeader(http.StatusCreated)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	case delayRequests:
		<-released
	case noFault:
	}
	service.ServeHTTP(w, r)
}

func (n *flakyNetwork) faultOf(r *http.Request) (networkFault, <-chan struct{}) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.fault == noFault || !strings.Contains(r.Method+" "+r.URL.String(), n.affected) {
		return noFault, nil
	}
	n.hits++
	return n.fault, n.released
}

// fail gives a fault to the requests whose method and URL contain a text.
func (n *flakyNetwork) fail(fault networkFault, affected string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.fault = fault
	n.affected = affected
	n.hits = 0
}

// wasHit reports whether a request has met the fault.
func (n *flakyNetwork) wasHit() bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.hits > 0
}

func (n *flakyNetwork) repair() {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.fault = noFault
	close(n.released)
	n.released = make(chan struct{})
}
