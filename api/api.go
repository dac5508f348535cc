// Package api is the Go client of the dmh service. Its types and calls are
// generated from openapi.yaml; [Connect], [ClientWithResponses.Upload],
// [ClientWithResponses.RunJob] and [ClientWithResponses.Rows] cover the usual work.
package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// Connect returns a client for the server at a URL such as http://127.0.0.1:8080.
// Its calls return an error that is or wraps a [*Problem] for every answer that is not a success.
func Connect(server, key string, options ...ClientOption) (*ClientWithResponses, error) {
	client, err := NewClient(server, options...)
	if err != nil {
		return nil, err
	}
	client.Client = keyedDoer{next: client.Client, key: key}
	return &ClientWithResponses{client}, nil
}

// WithQuery sets a query parameter for which a call has no argument: format for
// GetExperimentQC, and compress for GetJobArchive.
func WithQuery(name, value string) RequestEditorFn {
	return func(_ context.Context, request *http.Request) error {
		query := request.URL.Query()
		query.Set(name, value)
		request.URL.RawQuery = query.Encode()
		return nil
	}
}

// Error returns the problem's status and its causes.
func (p *Problem) Error() string {
	return fmt.Sprintf("%d %s: %s", p.Status, p.Title, p.Detail)
}

type keyedDoer struct {
	next HttpRequestDoer
	key  string
}

func (d keyedDoer) Do(request *http.Request) (*http.Response, error) {
	request.Header.Set("Authorization", "Bearer "+d.key)
	response, err := d.next.Do(request)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	defer response.Body.Close()
	problem := &Problem{Status: response.StatusCode, Title: http.StatusText(response.StatusCode)}
	if err := json.NewDecoder(response.Body).Decode(problem); err != nil {
		problem.Detail = "the answer is not one of dmh's, and may be a proxy's"
	}
	seconds, err := strconv.Atoi(response.Header.Get("Retry-After"))
	if err == nil {
		return nil, &RetryLater{Problem: problem, After: time.Duration(seconds) * time.Second}
	}
	return nil, problem
}

// decoded returns the body of an answer, which is nil if it was not the one expected.
func decoded[T any](body *T, response *http.Response) (*T, error) {
	if body == nil {
		return nil, fmt.Errorf("unexpected answer to %s: %s, %s", response.Request.URL.Path, response.Status, response.Header.Get("Content-Type"))
	}
	return body, nil
}
