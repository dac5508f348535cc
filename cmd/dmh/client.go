package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"dmh/api"
	"dmh/internal/service"
)

const defaultServer = "http://127.0.0.1:8080"

// clientFlags are those of every command that calls a server.
type clientFlags struct {
	Server   string        `default:"${server}" group:"Server" help:"The server's URL."`
	Key      string        `group:"Server" help:"Your key. On the default server, the admin's is found by itself." placeholder:"KEY"`
	Patience time.Duration `default:"1m" group:"Server" help:"How long to keep trying while the server is away or busy."`
}

// session is a connection to a server.
type session struct {
	*api.ClientWithResponses

	patience time.Duration
	isLocal  bool // whether the server is on this machine
}

func (f clientFlags) connect() (session, error) {
	address, err := url.Parse(f.Server)
	if err != nil || address.Host == "" {
		return session{}, fmt.Errorf("%w: --server must be a URL such as %s", errUsage, defaultServer)
	}
	key := f.Key
	// The admin's key is never sent to another server unless it is given.
	if key == "" && f.Server == defaultServer {
		key = localAdminKey()
	}
	key = strings.TrimSpace(key)
	if key == "" {
		return session{}, fmt.Errorf("%w: set DMH_KEY to your key", errUsage)
	}
	client, err := api.Connect(f.Server, key)
	return session{
		ClientWithResponses: client,
		patience:            max(f.Patience, time.Nanosecond), // To api.Retry, 0 would mean for ever.
		isLocal:             address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback(),
	}, err
}

// localAdminKey returns the key that a server started from here would use, if there is one.
func localAdminKey() string {
	dataDir := cmp.Or(os.Getenv("DMH_DATA_DIR"), defaultDataDir())
	stored, _ := os.ReadFile(service.KeyFile(dataDir))
	return cmp.Or(os.Getenv("DMH_ADMIN_KEY"), string(stored))
}

// retry makes a call that is safe to repeat.
func retry[T any](ctx context.Context, s session, call func() (T, error)) (T, error) {
	notify := func(err error) { say("Trying again after: %v", err) }
	return api.Retry(ctx, s.patience, notify, call)
}

// listCall makes one of the client's calls for a list, after passing the request to turnPage.
type listCall func(turnPage api.RequestEditorFn) (*http.Response, error)

type page[T any] struct {
	Items []T     `json:"items"`
	Next  *string `json:"next"`
}

// listAll follows a list's pages until it ends, or has given the most items wanted.
func listAll[T any](ctx context.Context, s session, most int, call listCall) ([]T, error) {
	var items []T
	var query string // of the next page
	for len(items) < most {
		current, err := retry(ctx, s, func() (page[T], error) { return readPage[T](call, query) })
		if err != nil {
			return nil, err
		}
		items = append(items, current.Items...)
		if current.Next == nil {
			break
		}
		_, query, _ = strings.Cut(*current.Next, "?")
	}
	return items[:min(len(items), most)], nil
}

// readPage gets the page that a query names, or the first for an empty one.
func readPage[T any](call listCall, query string) (page[T], error) {
	var result page[T]
	response, err := call(func(_ context.Context, request *http.Request) error {
		request.URL.RawQuery = cmp.Or(query, request.URL.RawQuery)
		return nil
	})
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&result)
	return result, err
}
