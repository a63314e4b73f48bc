package gcp

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
)

// quotaProjectTransport names the project that each request counts against. GKE and Resource Manager
// refuse a call when their API is off in that project, and a person's credentials may name any project.
//
// Naming one takes serviceusage.services.use on it. A caller who lacks that goes on with the project
// of their credentials, which for the function's own account is the deployment's anyway.
// It sits below the transport that adds credentials, since that one sets the same header.
type quotaProjectTransport struct {
	next    http.RoundTripper
	project string
	refused atomic.Bool
}

func (t *quotaProjectTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if t.refused.Load() {
		return t.next.RoundTrip(req)
	}
	named := req.Clone(req.Context())
	named.Header.Set("X-Goog-User-Project", t.project)
	resp, err := t.next.RoundTrip(named)
	mayBeRefusal := err == nil && (resp.StatusCode == http.StatusForbidden || resp.StatusCode == http.StatusBadRequest)
	if !mayBeRefusal {
		return resp, err
	}
	body, err := copyBody(resp)
	if err != nil {
		return nil, err
	}
	if !refusesQuotaProject(body) {
		return resp, nil
	}
	t.refused.Store(true)
	return t.sendAgain(req)
}

// sendAgain is safe for a write too: Google checks the quota project before it does anything.
func (t *quotaProjectTransport) sendAgain(req *http.Request) (*http.Response, error) {
	again := req.Clone(req.Context())
	if req.GetBody != nil {
		var err error
		again.Body, err = req.GetBody()
		if err != nil {
			return nil, err
		}
	}
	return t.next.RoundTrip(again)
}

func refusesQuotaProject(body []byte) bool {
	type detail struct{ Reason string }
	var answer struct{ Error struct{ Details []detail } }
	_ = json.Unmarshal(body, &answer) // a body that is not Google's has no details
	return slices.Contains(answer.Error.Details, detail{Reason: "USER_PROJECT_DENIED"})
}

// copyBody returns a response's body, and leaves it there to be read again.
func copyBody(resp *http.Response) ([]byte, error) {
	body, err := io.ReadAll(resp.Body)
	_ = resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return body, err
}
