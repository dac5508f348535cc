package webhook

import (
	"net"
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The check that the dialer makes is called by itself, so nothing is dialled.
func TestOnlyPublicAndListedAddressesPass(t *testing.T) {
	sender := NewSender([]netip.Prefix{netip.MustParsePrefix("10.2.0.0/16"), netip.MustParsePrefix("fd00:2::/32")})
	for address, passes := range map[string]bool{
		"10.2.3.4:8080": true, "[fd00:2::1]:443": true, "93.184.215.14:8443": true,
		"10.3.0.1:80": false, "127.0.0.1:80": false, "0.0.0.0:80": false, "192.168.1.1:80": false, "169.254.1.1:80": false, "100.64.0.1:80": false,
		"[::1]:80": false, "[::ffff:127.0.0.1]:80": false, "[fd00:3::1]:80": false, "[fe80::1]:80": false,
	} {
		err := sender.dialer.Control("tcp4", address, nil)
		require.Equal(t, passes, err == nil, address)
		assert.Equal(t, passes, sender.Check("https://"+address+"/hook") == nil, address)
		if !passes {
			assert.Equal(t, errPrivate, explain(&net.OpError{Op: "dial", Err: err}))
		}
	}
	for _, url := range []string{"", "ftp://example.org", "example.org/hook", "https://user:secret@example.org"} {
		assert.Error(t, sender.Check(url), url)
	}
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	assert.Equal(t, 2*time.Minute, parseRetryAfter("120"))
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	assert.InDelta(t, time.Hour, parseRetryAfter(inAnHour), float64(time.Minute))
	for _, header := range []string{"", "soon", "-5", "Sun, 06 Nov 1994 08:49:37 GMT"} {
		assert.Zero(t, parseRetryAfter(header), header)
	}
}
