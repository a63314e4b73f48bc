package gcp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
)

// transport names us to Google, and keeps a copy of a response where the caller asks for one.
type transport struct{ next http.RoundTripper }

type rawKey struct{}

// raw is a response as Google sent it. Specs are read from it, because the libraries' structs cannot
// tell 0 from unset, and drop fields that they do not know.
type raw struct{ body []byte }

func keepRaw(ctx context.Context) (context.Context, *raw) {
	kept := &raw{}
	return context.WithValue(ctx, rawKey{}, kept), kept
}

func (r *raw) decode(into any) error { return json.Unmarshal(r.body, into) }

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", "fleet-enroller")
	resp, err := t.next.RoundTrip(req)
	kept, wanted := req.Context().Value(rawKey{}).(*raw)
	if err != nil || !wanted {
		return resp, err
	}
	kept.body, err = io.ReadAll(resp.Body)
	_ = resp.Body.Close()
	if err != nil {
		return nil, err
	}
	resp.Body = io.NopCloser(bytes.NewReader(kept.body))
	return resp, nil
}
