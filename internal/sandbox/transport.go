package sandbox

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"time"
)

// Transport returns the function's in-process way to the REST APIs. Whatever
// the URL's host, no request leaves the process. Each call takes latency on the
// sandbox's clock: half on the way there, half on the way back.
func (s *Sandbox) Transport(latency time.Duration) http.RoundTripper {
	return transport{s.Google.Function(), s.Clock, latency}
}

type transport struct {
	handler http.Handler
	clock   Clock
	latency time.Duration
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Body != nil {
		defer req.Body.Close()
	}
	if err := t.travel(req); err != nil {
		return nil, err
	}
	reply, aborted := t.serve(req)
	if err := t.travel(req); err != nil {
		return nil, err
	}
	if aborted {
		return nil, fmt.Errorf("the connection closed before the reply: %w", io.ErrUnexpectedEOF)
	}
	resp := reply.Result()
	resp.Request = req
	return resp, nil
}

func (t transport) travel(req *http.Request) error {
	if t.latency <= 0 {
		return req.Context().Err()
	}
	return t.clock.Sleep(req.Context(), t.latency/2)
}

// serve calls the handler as net/http's server would.
func (t transport) serve(req *http.Request) (reply *httptest.ResponseRecorder, aborted bool) {
	defer func() {
		p := recover()
		if aborted = p == any(http.ErrAbortHandler); p != nil && !aborted {
			panic(p)
		}
	}()
	received := req.Clone(req.Context())
	received.RequestURI = req.URL.RequestURI()
	received.URL.Scheme, received.URL.Host = "", ""
	if received.Body == nil {
		received.Body = http.NoBody
	}
	reply = httptest.NewRecorder()
	t.handler.ServeHTTP(reply, received)
	return reply, false
}
