package api_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"dmh/api"
)

func TestPatienceStartsAtTheFirstFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy := &api.RetryLater{Problem: &api.Problem{Status: http.StatusServiceUnavailable}, After: time.Second}
		calls := 0
		_, err := api.Retry(t.Context(), time.Minute, nil, func() (int, error) {
			calls++
			time.Sleep(time.Hour)
			return 0, busy
		})
		assert.Equal(t, busy, err)
		assert.Equal(t, 2, calls)
	})
}
