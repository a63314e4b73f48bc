package gcp

import (
	"context"
	"encoding/json"
	"net/http"
)

// transport sets our User-Agent, and keeps a copy of each response where the caller asks for one.
type transport struct{ next http.RoundTripper }

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", "fleet-enroller")
	resp, err := t.next.RoundTrip(req)
	kept, wanted := req.Context().Value(rawResponseKey{}).(*rawResponse)
	if err != nil || !wanted {
		return resp, err
	}
	kept.body, err = copyBody(resp)
	if err != nil {
		return nil, err
	}
	return resp, nil
}

// rawResponse is the latest response as Google sent it. Specs are read from it, because the
// libraries' structs cannot tell 0 from unset, and drop fields that they do not know.
type rawResponse struct{ body []byte }

type rawResponseKey struct{}

// keepRawResponse returns a context whose requests each leave their response in the second result.
func keepRawResponse(ctx context.Context) (context.Context, *rawResponse) {
	kept := &rawResponse{}
	return context.WithValue(ctx, rawResponseKey{}, kept), kept
}

func (r *rawResponse) decode(into any) error { return json.Unmarshal(r.body, into) }
