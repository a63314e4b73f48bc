package gcp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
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
	if kept.only && resp.StatusCode == http.StatusOK {
		resp.Body = io.NopCloser(bytes.NewReader(pagingOf(kept.body)))
	}
	return resp, nil
}

// pagingOf returns a response without its content. One that is not JSON stays, for the library to refuse.
func pagingOf(body []byte) []byte {
	var paging struct {
		NextPageToken string `json:"nextPageToken,omitempty"`
	}
	if err := json.Unmarshal(body, &paging); err != nil {
		return body
	}
	short, _ := json.Marshal(paging) // plain data
	return short
}

// rawResponse is the latest response as Google sent it. Specs are read from it, because the
// libraries' structs cannot tell 0 from unset, and drop fields that they do not know.
type rawResponse struct {
	body []byte
	// only keeps the content from the library.
	only bool
}

type rawResponseKey struct{}

// keepRawResponse returns a context whose requests each leave their response in the second result.
func keepRawResponse(ctx context.Context) (context.Context, *rawResponse) {
	kept := &rawResponse{}
	return context.WithValue(ctx, rawResponseKey{}, kept), kept
}

// onlyRawResponse is keepRawResponse for a large response. The library decodes nothing but its nextPageToken.
func onlyRawResponse(ctx context.Context) (context.Context, *rawResponse) {
	ctx, kept := keepRawResponse(ctx)
	kept.only = true
	return ctx, kept
}

func (r *rawResponse) decode(into any) error { return json.Unmarshal(r.body, into) }
