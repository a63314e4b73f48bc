package scenario

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fleet-enroller/enroller/internal/sandbox"
	"github.com/fleet-enroller/enroller/internal/sandbox/loopgrpc"
	"github.com/fleet-enroller/enroller/internal/sandbox/push"
)

// Chaos makes things go wrong at random from here on. On the simulated clock a seed always gives the same run.
type Chaos struct {
	Seed int `json:"seed,omitempty"`
	// Percent is the share of deliveries and calls that something happens to. 0 ends it.
	Percent int `json:"percent"`
}

// chaos stands between the function and everything else.
type chaos struct {
	clock sandbox.Clock

	mu      sync.Mutex
	random  *rand.Rand
	percent int
}

func (c *chaos) set(to Chaos) error {
	if to.Percent < 0 || to.Percent > 100 {
		return fmt.Errorf("chaos percent is %d; write 0 to 100", to.Percent)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.random, c.percent = rand.New(rand.NewPCG(uint64(to.Seed), 1)), to.Percent
	return nil
}

// strike returns which of n mishaps happens now, or -1, and a delay of up to longest for it.
func (c *chaos) strike(n int, longest time.Duration) (int, time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.percent == 0 || c.random.IntN(100) >= c.percent {
		return -1, 0
	}
	return c.random.IntN(n), time.Duration(c.random.Int64N(int64(longest)))
}

// crash ends the delivery as a dying instance would: at once, with no answer.
func crash() { panic(http.ErrAbortHandler) }

func (c *chaos) deliveries(next push.Hook) push.Hook {
	return func(d push.Delivery) push.Fate {
		switch mishap, delay := c.strike(5, 8*time.Minute); {
		case mishap >= 0:
			return []push.Fate{{Drop: true}, {Double: true}, {Delay: delay}, {Delay: delay / 100}, {Double: true, Delay: delay}}[mishap]
		case next != nil:
			return next(d)
		}
		return push.Fate{}
	}
}

// grpc uses only codes that the client libraries do not retry, since they would wait in real time.
func (c *chaos) grpc(next loopgrpc.Hook) loopgrpc.Hook {
	return func(ctx context.Context, method string, call func() error) error {
		do := call
		if next != nil {
			do = func() error { return next(ctx, method, call) }
		}
		switch mishap, delay := c.strike(12, 10*time.Second); mishap {
		case 0:
			return status.Error(codes.Unknown, "the call failed")
		case 1:
			_ = do()
			return status.Error(codes.Unknown, "the reply was lost")
		case 2:
			crash()
		case 3:
			_ = do()
			crash()
		case 4, 5:
			if err := c.clock.Sleep(ctx, delay); err != nil {
				return err
			}
		}
		return do()
	}
}

type chaosTransport struct {
	*chaos
	next http.RoundTripper
}

var refusals = []struct {
	code            int
	status, message string
}{
	{http.StatusInternalServerError, "INTERNAL", "Internal error encountered."},
	{http.StatusServiceUnavailable, "UNAVAILABLE", "The service is currently unavailable."},
	{http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", "Quota exceeded for quota metric 'Requests' and limit 'Requests per minute'."},
	{http.StatusConflict, "ABORTED", "unable to queue the operation"},
	{http.StatusForbidden, "PERMISSION_DENIED", "The caller does not have permission"},
}

func (t chaosTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	mishap, delay := t.strike(len(refusals)+7, 25*time.Second)
	if mishap >= 0 && mishap < len(refusals) {
		r := refusals[mishap]
		return answer(req, r.code, fmt.Sprintf(`{"error": {"code": %d, "status": %q, "message": %q}}`, r.code, r.status, r.message)), nil
	}
	const partial, slowThere, crashBefore, slowBack, replyLost, gatewayLost, crashAfter = 0, 1, 2, 3, 4, 5, 6
	switch mishap -= len(refusals); {
	case mishap == partial && strings.HasSuffix(req.URL.Path, "/-/clusters"):
		return answer(req, http.StatusOK, `{"missingZones": ["europe-west4-a"]}`), nil
	case mishap == partial && strings.HasSuffix(req.URL.Path, "/-/memberships"), mishap == partial && req.Method == http.MethodGet && strings.HasPrefix(req.URL.Path, "/v2/") && strings.HasSuffix(req.URL.Path, "/features"):
		return answer(req, http.StatusOK, `{"unreachable": ["europe-west4"]}`), nil
	case mishap == slowThere:
		_ = t.clock.Sleep(req.Context(), delay)
	case mishap == crashBefore:
		crash()
	}
	resp, err := t.next.RoundTrip(req)
	if err != nil || mishap < slowBack {
		return resp, err
	}
	if mishap == slowBack {
		return resp, t.clock.Sleep(req.Context(), delay)
	}
	_ = resp.Body.Close()
	switch mishap {
	case crashAfter:
		crash()
	case gatewayLost:
		return answer(req, http.StatusGatewayTimeout, "<html>timeout</html>"), nil
	}
	return nil, io.ErrUnexpectedEOF
}

func answer(req *http.Request, code int, body string) *http.Response {
	header := http.Header{"Content-Type": {"application/json"}}
	if code == http.StatusTooManyRequests {
		header.Set("Retry-After", "30")
	}
	return &http.Response{StatusCode: code, Header: header, Body: io.NopCloser(bytes.NewReader([]byte(body))), Request: req}
}
