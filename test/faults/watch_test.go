package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

// watch checks each of the function's writes as it reaches Google.
type watch struct {
	world *scenario.World
	wrong []string
	// writes counts the writes to GKE and Hub.
	writes int
	// wrote holds each membership's unique id plus the features written to it.
	wrote map[string]bool
	// lastWriter is the delivery that last wrote to each resource.
	lastWriter map[string]*delivery
	// mayOverwrite is set once a policy has been saved with onConflict: overwrite.
	mayOverwrite bool
}

// delivery is one request to the function, with what it has read and written.
type delivery struct {
	read    map[string]string // the latest answer about each member's features
	written map[string]bool
}

type deliveryKey struct{}

func (w *watch) ServeHTTP(rw http.ResponseWriter, req *http.Request) {
	d := &delivery{read: map[string]string{}, written: map[string]bool{}}
	w.world.Function().ServeHTTP(rw, req.WithContext(context.WithValue(req.Context(), deliveryKey{}, d)))
}

func (w *watch) fail(format string, args ...any) {
	w.wrong = append(w.wrong, w.world.Sandbox.Clock.Now().Format("15:04:05 ")+fmt.Sprintf(format, args...))
}

type watched struct {
	*watch
	next http.RoundTripper
}

func (w watched) RoundTrip(req *http.Request) (*http.Response, error) {
	d, _ := req.Context().Value(deliveryKey{}).(*delivery)
	_, path, _ := strings.Cut(req.URL.Path[1:], "/")
	if req.Method != http.MethodGet && !strings.HasSuffix(path, ":getAncestry") {
		var body []byte
		if req.Body != nil {
			body, _ = io.ReadAll(req.Body)
			req.Body = io.NopCloser(bytes.NewReader(body))
		}
		w.writes++
		w.checkWrite(d, req.Method, path, body)
	}
	resp, err := w.next.RoundTrip(req)
	if member, isSpecs := strings.CutSuffix(path, "/features"); err == nil && isSpecs && strings.Contains(member, "/memberships/") {
		body, _ := io.ReadAll(resp.Body)
		resp.Body, d.read[member] = io.NopCloser(bytes.NewReader(body)), string(body)
	}
	return resp, err
}

func (w *watch) get(address string, into any) bool {
	status, body := w.world.Sandbox.Google.Do(http.MethodGet, address, nil)
	return status == http.StatusOK && json.Unmarshal(body, into) == nil
}

func (w *watch) checkWrite(d *delivery, method, path string, body []byte) {
	var sent struct {
		Spec            map[string]map[string]any
		MembershipSpecs map[string]json.RawMessage
		Endpoint        struct{ GkeCluster struct{ ResourceLink string } }
	}
	_ = json.Unmarshal(body, &sent) // a DELETE has no body
	member, feature, _ := strings.Cut(path, "/features/")
	switch {
	case method == http.MethodDelete && feature != "":
		w.checkSpecRemoval(d, member, feature)
	case method == http.MethodDelete:
		w.checkDelete(path)
	case method == http.MethodPost:
		member = sent.Endpoint.GkeCluster.ResourceLink
		if strings.Contains(member, "/outsider/") || !strings.HasPrefix(path, "projects/fleet/") {
			w.fail("registering %s in %s, which it may not join", member, path)
		}
	case strings.HasSuffix(member, "/global"):
		if len(sent.MembershipSpecs) != 1 || strings.Contains(string(body), "fleetDefault") {
			w.fail("a v1 write touches more than one member: %s", body)
		}
		for member = range sent.MembershipSpecs {
			w.checkSpec(d, member, feature, nil)
		}
	case feature != "":
		w.checkSpec(d, member, feature, flatten(sent.Spec[feature]))
	}
	if last := w.lastWriter[member]; last != d && d.written[member] {
		w.fail("two workers take turns to write %s", member)
	}
	w.lastWriter[member], d.written[member] = d, true
}

func (w *watch) checkDelete(path string) {
	var m membership
	var c cluster
	if !w.get(hub+path, &m) {
		return
	}
	if !m.ours() {
		w.fail("deleting %s, which is someone else's", path)
	} else if w.get(gke+strings.TrimPrefix(m.link(), "//container.googleapis.com/"), &c) && strings.HasPrefix(c.ID, m.Labels["fleet-enroller-cluster-id"]) {
		w.fail("deleting %s, whose cluster exists", path)
	}
}

// checkSpecRemoval refuses to remove a spec that the function never wrote, or a person's edit along with its own.
func (w *watch) checkSpecRemoval(d *delivery, member, feature string) {
	var m membership
	if w.get(hub+member, &m) && !w.wrote[m.UniqueID+feature] {
		w.fail("removing %s of %s, which is someone else's", feature, member)
	}
	w.checkSpec(d, member, feature, nil)
}

// checkSpec refuses a write that undoes a person's edit, unless the edit came after this delivery's own read.
func (w *watch) checkSpec(d *delivery, member, feature string, sent fields) {
	var m membership
	var now struct{ Spec map[string]map[string]any }
	if !w.get(hub+member, &m) {
		return
	}
	w.wrote[m.UniqueID+feature] = true
	read, didRead := d.read[member]
	if !didRead {
		w.fail("writing %s of %s without reading it", feature, member)
	}
	w.get("https://gkehub.googleapis.com/v2/"+member+"/features/"+feature, &now)
	live := flatten(now.Spec[feature])
	running := live["version"]
	if sent != nil && sent["version"] != running && strings.Contains(read, `"`+running+`"`) && running != "" {
		w.fail("sending %s the version %q, though it runs %s and nothing names another", member, sent["version"], running)
	}
	for _, path := range []string{dir, proxy} {
		// The proxy is part of the source, which goes when a policy turns the feature off.
		mayGo := (path == dir && w.mayOverwrite) || (path == proxy && sent.turnsOff())
		undone := live.by(path, "person") && sent[path] != live[path] && !mayGo
		if undone && strings.Contains(read, `"`+live[path]+`"`) {
			w.fail("undoing %s=%s on %s", path, live[path], member)
		}
	}
}
