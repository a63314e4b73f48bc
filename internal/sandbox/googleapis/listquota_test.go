package googleapis

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestResourceManagerAllowsTheFunction600ListsAMinute(t *testing.T) {
	w := newWorld(t, Hub{})
	want := func(path string, status int) {
		t.Helper()
		reply := httptest.NewRecorder()
		w.Function().ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		if reply.Code != status {
			t.Fatalf("%s: got %d %s", path, reply.Code, reply.Body)
		}
	}
	lists := []string{"/v3/projects?parent=folders/42", "/v3/folders?parent=folders/42", "/v3/projects:search"}
	for i := range 600 {
		want(lists[i%len(lists)], http.StatusOK)
	}
	w.clock.advance(59 * time.Second)
	for _, list := range lists {
		want(list, http.StatusTooManyRequests)
	}
	want("/v3/projects/prod", http.StatusOK)
	w.clock.advance(time.Second)
	want(lists[0], http.StatusOK)
}
