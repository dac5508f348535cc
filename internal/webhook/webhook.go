// Package webhook signs and sends events, as the Standard Webhooks specification says.
package webhook

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"time"

	"code.dny.dev/ssrf"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Timeout is how long a receiver has to answer.
const Timeout = 15 * time.Second

// NewSecret returns a signing secret with 256 random bits.
func NewSecret() string {
	secret := make([]byte, 32)
	_, _ = rand.Read(secret) // It never fails.
	return "whsec_" + base64.StdEncoding.EncodeToString(secret)
}

// Sender posts events to public addresses, and to those that the operator allows.
type Sender struct {
	guard  *ssrf.Guardian
	dialer *net.Dialer
	client *http.Client
}

// NewSender returns a sender that may also reach the given private networks.
func NewSender(allowed []netip.Prefix) *Sender {
	// Each list is only ever compared with addresses of its own family.
	guard := ssrf.New(ssrf.WithAnyPort(), ssrf.WithAllowedV4Prefixes(allowed...), ssrf.WithAllowedV6Prefixes(allowed...))
	dialer := &net.Dialer{Control: guard.Safe}
	return &Sender{guard: guard, dialer: dialer, client: &http.Client{
		Timeout:       Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		// The check is on the address that is dialled, whatever DNS said before. A proxy
		// would hide that address, so none is used.
		Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true},
	}}
}

// Check refuses a URL that could never be sent to. It looks up no name.
func (s *Sender) Check(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return errors.New("url must start with http:// or https:// and a host")
	case u.User != nil:
		return errors.New("url must not hold a user or a password; receivers verify the signature instead")
	}
	ip, err := netip.ParseAddr(u.Hostname())
	if err == nil && s.guard.SafeAddr(ip.Unmap()) != nil {
		return errPrivate
	}
	return nil
}

var errPrivate = errors.New("the address is private or reserved; the operator can allow it with DMH_WEBHOOK_NETWORKS")

// Event is a message. Its ID is the same on every try.
type Event struct {
	ID          string
	URL, Secret string
	Payload     []byte
}

// Answer is what a receiver said.
type Answer struct {
	Status     int           // 0 if it said nothing
	RetryAfter time.Duration // the pause that it asked for with a refusal, if any
}

// Send posts an event once. Anything but a 2xx comes with an error, whose text is fit for the
// receiver's owner.
func (s *Sender) Send(ctx context.Context, e Event) (Answer, error) {
	request, err := signedRequest(ctx, e)
	if err != nil {
		return Answer{}, err
	}
	response, err := s.client.Do(request)
	if err != nil {
		return Answer{}, explain(err)
	}
	_ = response.Body.Close() // Nothing in it is wanted.

	answer := Answer{Status: response.StatusCode}
	switch {
	case answer.Status/100 == 2:
		return answer, nil
	case answer.Status/100 == 3:
		return answer, errors.New("the receiver redirects, which is not followed; register the final URL")
	case answer.Status == http.StatusGone:
		return answer, errors.New("the receiver answered 410, which disables the webhook; replay a delivery to enable it again")
	}
	answer.RetryAfter = parseRetryAfter(response.Header.Get("Retry-After"))
	return answer, fmt.Errorf("the receiver answered %d", answer.Status)
}

func signedRequest(ctx context.Context, e Event) (*http.Request, error) {
	signer, err := standardwebhooks.NewWebhook(e.Secret)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := signer.Sign(e.ID, now, e.Payload)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(e.Payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "dmh")
	request.Header.Set(standardwebhooks.HeaderWebhookID, e.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}

// parseRetryAfter reads the header's two forms, seconds and a date. It returns 0 for anything else.
func parseRetryAfter(header string) time.Duration {
	seconds, err := strconv.ParseUint(header, 10, 32)
	if err == nil {
		return time.Duration(seconds) * time.Second
	}
	date, err := http.ParseTime(header)
	if err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

// explain leaves out what a failure shows of the server's own network.
func explain(err error) error {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("the host's name could not be resolved")
	}
	if errors.Is(err, ssrf.ErrProhibitedIP) {
		return errPrivate
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("%s: %w", failure.Op, failure.Err)
	}
	return errors.Unwrap(err)
}
