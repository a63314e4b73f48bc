package googleapis

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	gke         = "https://container.googleapis.com/v1/projects/prod/locations/europe-west4-a"
	hub         = "https://gkehub.googleapis.com/v1/projects/fleet/locations/"
	members     = hub + "europe-west4/memberships"
	features    = hub + "global/features"
	webFeatures = "https://gkehub.googleapis.com/v2/projects/fleet/locations/europe-west4/memberships/web/features"
	webLink     = "//container.googleapis.com/projects/prod/locations/europe-west4-a/clusters/web"
	webKey      = "projects/100/locations/europe-west4/memberships/web"
	webMember   = `{"endpoint":{"gkeCluster":{"resourceLink":"` + webLink + `"}}}`
	autoMesh    = `{"management":"MANAGEMENT_AUTOMATIC"}`
	manualMesh  = `{"management":"MANAGEMENT_MANUAL"}`
	upsert      = "?updateMask=spec&allowMissing=true"
	requestID   = "11111111-2222-4333-8444-555555555555"
)

type timer struct {
	due time.Time
	run func()
}

type testClock struct {
	mu     sync.Mutex
	now    time.Time
	timers []timer
}

func (c *testClock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *testClock) AfterFunc(d time.Duration, f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timers = append(c.timers, timer{c.now.Add(d), f})
	slices.SortStableFunc(c.timers, func(a, b timer) int { return a.due.Compare(b.due) })
}

func (c *testClock) advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	end := c.now.Add(d)
	for len(c.timers) > 0 && !c.timers[0].due.After(end) {
		next := c.timers[0]
		c.now, c.timers = next.due, c.timers[1:]
		c.mu.Unlock()
		next.run()
		c.mu.Lock()
	}
	c.now = end
}

// world is a server with a fleet project, a cluster project and one cluster.
type world struct {
	*Server
	t       testing.TB
	clock   *testClock
	entries []object
}

func newWorld(t testing.TB, h Hub) *world {
	t.Helper()
	w := &world{t: t, clock: &testClock{now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}}
	var err error
	w.Server, err = New(Config{
		Clock: w.clock, Hub: h, Timing: DefaultTiming(),
		Projects: []Project{{ID: "fleet", Number: "100", Parent: "organizations/1"}, {ID: "prod", Number: "200", Parent: "folders/42"}},
		Folders:  map[string]string{"42": "organizations/1"},
		Audit: func(entry []byte) {
			w.Calls() // would deadlock if the server were still locked
			w.entries = append(w.entries, w.parse(entry))
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	w.given("POST", gke+"/clusters", `{"cluster":{"name":"web"}}`)
	return w
}

// newMeshWorld adds the cluster's membership, and mesh with a default.
func newMeshWorld(t testing.TB, h Hub) *world {
	w := newWorld(t, h)
	w.given("POST", members+"?membershipId=web", webMember)
	w.given("POST", features+"?featureId=servicemesh", `{"fleetDefaultMemberConfig":{"mesh":`+autoMesh+`}}`)
	return w
}

func (w *world) parse(data []byte) (o object) {
	w.t.Helper()
	if err := json.Unmarshal(data, &o); err != nil {
		w.t.Fatalf("%v in %s", err, data)
	}
	return o
}

// do is someone else's call, which must succeed.
func (w *world) do(method, url, body string) object {
	w.t.Helper()
	status, response := w.Do(method, url, []byte(body))
	if status != http.StatusOK {
		w.t.Fatalf("%s %s: %s", method, url, response)
	}
	return w.parse(response)
}

func (w *world) get(url string) object { w.t.Helper(); return w.do("GET", url, "") }

func (w *world) given(method, url, body string) {
	w.t.Helper()
	w.SetInstant(true)
	defer w.SetInstant(false)
	w.want(w.do(method, url, body), "error", "null")
}

// finish makes a call and lets a Hub operation's time pass.
func (w *world) finish(method, url, body string) {
	w.t.Helper()
	w.do(method, url, body)
	w.clock.advance(5 * time.Second)
}

// call is the function's call. It returns the response or the error body.
func (w *world) call(method, url, body string) object {
	w.t.Helper()
	_, path, _ := strings.Cut(url, ".googleapis.com")
	rec := httptest.NewRecorder()
	w.Function().ServeHTTP(rec, httptest.NewRequest(method, path, strings.NewReader(body)))
	return w.parse(rec.Body.Bytes())
}

func (w *world) poll(op object) object {
	w.t.Helper()
	return w.get("https://gkehub.googleapis.com/v1/" + textAt(op, "name"))
}

// want compares the JSON at a path.
func (w *world) want(o object, path, want string) {
	w.t.Helper()
	if got := string(encode(at(o, path))); got != want {
		w.t.Errorf("%s = %s, want %s", path, got, want)
	}
}

func (w *world) wantError(response object, want string) {
	w.t.Helper()
	got := fmt.Sprint(at(response, "error.code"), " ", at(response, "error.status"), " ", at(response, "error.message"))
	head, tail, _ := strings.Cut(want, "…")
	if !strings.HasPrefix(got, head) || !strings.Contains(got, tail) {
		w.t.Errorf("got %q, want %q", got, want)
	}
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}
