package gcp

import (
	"context"
	"io"
	"net/http"
	"time"
)

// timeoutTransport bounds a request, with the reading of its response. It stands in for
// http.Client's Timeout, which only knows the wall clock.
type timeoutTransport struct {
	next        http.RoundTripper
	timeout     time.Duration
	withTimeout func(context.Context, time.Duration) (context.Context, context.CancelFunc)
}

// bounded applies the configured timeout to a transport.
func (cfg Config) bounded(next http.RoundTripper) http.RoundTripper {
	if cfg.Timeout == 0 {
		return next
	}
	return timeoutTransport{next: next, timeout: cfg.Timeout, withTimeout: cfg.WithTimeout}
}

func (t timeoutTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := t.withTimeout(req.Context(), t.timeout)
	resp, err := t.next.RoundTrip(req.WithContext(ctx))
	if err != nil {
		cancel()
		return nil, err
	}
	resp.Body = cancelOnClose{ReadCloser: resp.Body, cancel: cancel}
	return resp, nil
}

type cancelOnClose struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b cancelOnClose) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
