package test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

// sampleWorld has every cluster that a sample names, so that a sample wrongly acted on leaves a record.
const sampleWorld = `
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: example-project, number: "200", parent: folders/42}
folders: {"42": organizations/1}
timing: {clusterCreate: 0s, clusterUpdate: 0s, clusterDelete: 1h, membership: 0s, feature: 0s}
given:
  - policy: {id: prod, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}}}
  - cluster: {project: example-project, location: us-central1-a, name: gke-basic-1}
  - cluster: {project: example-project, location: us-central1-a, name: p0-gke-basic-1}
  - cluster: {project: example-project, location: us-central1-a, name: standard-cluster-1}
  - cluster: {project: example-project, location: us-east1-d, name: gke}
`

const (
	sampleCluster = "projects/example-project/locations/us-central1-a/clusters/gke-basic-1"
	sampleTrace   = "4bf92f3577b34da6a3ce929d0e0e4736"

	auditEventType    = "google.cloud.audit.log.v1.written"
	messageEventType  = "google.cloud.pubsub.topic.v1.messagePublished"
	documentEventType = "google.cloud.firestore.document.v1.written"
)

// sample is what one file must lead to. With neither cluster nor rejected, that is nothing at all.
type sample struct {
	// payloadOf is the type of the event that carries the file, unless the file is a whole event.
	payloadOf string
	before    func(*testing.T, *scenario.World, string)

	cluster, state, trigger, creator string
	rejected                         string
}

var samples = map[string]sample{
	"gke-create-v1-first.json": {payloadOf: auditEventType, cluster: sampleCluster, state: "Enrolled", trigger: "cluster created", creator: "user@example.com"},
	"gke-create-v1-last.json":  {payloadOf: auditEventType, cluster: sampleCluster, state: "Enrolled", trigger: "cluster created"},
	"gke-create-v1beta1-first.json": {
		payloadOf: auditEventType, cluster: "projects/example-project/locations/us-east1-d/clusters/gke",
		state: "Enrolled", trigger: "cluster created", creator: "user@example.com",
	},
	"derived-logsink-pubsub-cloudevent.json": {cluster: sampleCluster, state: "Enrolled", trigger: "cluster created"},
	"gke-delete-v1-first.json":               {payloadOf: auditEventType, before: enrollThenDelete(false), cluster: sampleCluster, state: "Waiting", trigger: "cluster deleted"},
	"gke-delete-v1-last.json":                {payloadOf: auditEventType, before: enrollThenDelete(true), cluster: sampleCluster, state: "Removed", trigger: "cluster deleted"},

	"pubsub-cloudevent.json":             {rejected: `"test message 3"`},
	"pubsub-data-duplicated-fields.json": {payloadOf: messageEventType, rejected: `"\x01\x02\x03\x04"`},

	"gke-create-v1-rejected.json":                {payloadOf: auditEventType},
	"gke-nodepool-create-first.json":             {payloadOf: auditEventType},
	"gke-nodepool-create-last.json":              {payloadOf: auditEventType},
	"k8s-node-create-not-a-cluster.json":         {payloadOf: auditEventType},
	"audit-cloudevent-bigquery.json":             {},
	"derived-firestore-cloudevent-protobuf.json": {},
	"firestore-data-create-all-types.json":       {payloadOf: documentEventType},
	"firestore-data-update.json":                 {payloadOf: documentEventType},
}

func TestSampleEvents(t *testing.T) {
	dir := testenv.Shared(t, "events")
	files, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if _, known := samples[file.Name()]; !known && file.Name() != "SOURCES.md" {
			t.Errorf("%s has no expectation: add it to samples", file.Name())
		}
	}
	for name, want := range samples {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		for form, request := range want.requests(data) {
			t.Run(name+"/"+form, func(t *testing.T) { want.deliver(t, request) })
		}
	}
}

// requests returns each way in which the file could reach the function.
func (s sample) requests(data []byte) map[string]eventRequest {
	if s.payloadOf == "" {
		return map[string]eventRequest{"structured": wholeEvent(data)}
	}
	forms := map[string]eventRequest{"structured": structuredEvent(s.payloadOf, data), "binary": binaryEvent(s.payloadOf, data)}
	switch s.payloadOf {
	case auditEventType:
		push := pushBody("sink-1", data)
		forms["sink push"], forms["sink event"] = plainPush(push), binaryEvent(messageEventType, push)
	case messageEventType:
		forms["push"] = plainPush(data)
	}
	return forms
}

func (s sample) deliver(t *testing.T, request eventRequest) {
	// With no tick and none of the sandbox's own events, whatever happens is the sample's doing.
	world := newSampleWorld(t, scenario.Options{NoFunction: true, KeepLogs: true})
	server := httptest.NewServer(world.Function())
	defer server.Close()
	if s.before != nil {
		s.before(t, world, server.URL)
	}
	before := world.Result()
	request.header.Set("Traceparent", "00-"+sampleTrace+"-00f067aa0ba902b7-01")
	if err := request.post(server.Client(), server.URL); err != nil {
		t.Fatal(err)
	}
	got := world.Result()
	logs := got.Logs[len(before.Logs):]

	if len(got.PolicyStatus) != 1 {
		t.Errorf("policy statuses = %v, want only that of prod", got.PolicyStatus)
	}
	if s.cluster == "" && (len(got.Records) > 0 || len(got.Calls) > 0) {
		t.Errorf("want no record and no API call, got %v and %v", got.Records, got.Calls)
	}
	if s.rejected == "" && len(got.Rejected) > 0 {
		t.Errorf("want no rejected note, got %v", got.Rejected)
	}
	switch {
	case s.cluster != "":
		s.checkRecord(t, got)
		checkSampleLog(t, logs, "INFO", s.cluster)
	case s.rejected != "":
		if reason, _ := got.Rejected["message-id"]["reason"].(string); len(got.Rejected) != 1 || !strings.Contains(reason, s.rejected) {
			t.Errorf("rejected = %v, want one note, message-id, that quotes %s", got.Rejected, s.rejected)
		}
		checkSampleLog(t, logs, "WARNING", "")
	case len(logs) > 0:
		t.Errorf("want no log line, got %s", logs)
	}
}

func (s sample) checkRecord(t *testing.T, got *scenario.Result) {
	t.Helper()
	path := strings.Split(s.cluster, "/")
	id := path[1] + "_" + path[3] + "_" + path[5]
	record, history := got.Records[id], got.History[id]
	creator, _ := record["creator"].(string)
	if len(got.Records) != 1 || record["state"] != s.state || creator != s.creator {
		t.Fatalf("records = %v, want only %s, %s, with creator %q", got.Records, id, s.state, s.creator)
	}
	if len(history) == 0 || history[len(history)-1]["trigger"] != s.trigger {
		t.Errorf("history = %v, want it to end with the trigger %q", history, s.trigger)
	}
	if s.state == "Enrolled" && (len(got.Memberships) != 1 || !bytes.Contains(got.Memberships[0], []byte("/"+s.cluster+`"`))) {
		t.Errorf("memberships = %s, want one, linked to %s", got.Memberships, s.cluster)
	}
}

// checkSampleLog wants every line fit for Cloud Logging, and one of them with this severity and cluster.
func checkSampleLog(t *testing.T, lines []json.RawMessage, severity, cluster string) {
	t.Helper()
	found := false
	for _, line := range lines {
		var entry struct {
			Severity string `json:"severity"`
			Message  string `json:"message"`
			Cluster  string `json:"cluster"`
			Trace    string `json:"logging.googleapis.com/trace"`
		}
		err := json.Unmarshal(line, &entry)
		if err != nil || entry.Message == "" || !slices.Contains([]string{"INFO", "WARNING"}, entry.Severity) ||
			entry.Trace != "projects/enroller-ops/traces/"+sampleTrace || entry.Cluster != cluster {
			t.Errorf("want JSON with a message, a severity, the request's trace and cluster %q, got %s", cluster, line)
		}
		found = found || entry.Severity == severity
	}
	if !found {
		t.Errorf("no %s line in %s", severity, lines)
	}
}

// enrollThenDelete enrolls the sample cluster and deletes it, leaving the deletion under way unless finished.
func enrollThenDelete(finished bool) func(*testing.T, *scenario.World, string) {
	return func(t *testing.T, world *scenario.World, url string) {
		if err := plainPush(pushBody("enroll", []byte(sampleCluster))).post(http.DefaultClient, url); err != nil {
			t.Fatal(err)
		}
		world.Sandbox.Google.SetInstant(finished)
		call := &scenario.Call{Method: http.MethodDelete, URL: "https://container.googleapis.com/v1/" + sampleCluster}
		if err := world.Apply(scenario.Step{Call: call, Then: new(scenario.Duration)}); err != nil {
			t.Fatal(err)
		}
	}
}

// newSampleWorld is on the real clock, since requests over HTTP run outside a simulated one.
func newSampleWorld(t *testing.T, opts scenario.Options) *scenario.World {
	t.Helper()
	s, err := scenario.Parse("samples.yaml", []byte(sampleWorld))
	if err != nil {
		t.Fatal(err)
	}
	opts.Clock = clock.NewReal(1)
	world, err := scenario.New(s, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(world.Close)
	return world
}

// eventRequest is one delivery to the function.
type eventRequest struct {
	header http.Header
	body   []byte
}

func wholeEvent(event []byte) eventRequest {
	return eventRequest{http.Header{"Content-Type": {"application/cloudevents+json"}}, event}
}

func structuredEvent(eventType string, data []byte) eventRequest {
	return wholeEvent(fmt.Appendf(nil,
		`{"specversion":"1.0","id":"event-1","source":"//example.com/test","type":%q,"datacontenttype":"application/json","data":%s}`, eventType, data))
}

func binaryEvent(eventType string, data []byte) eventRequest {
	return eventRequest{http.Header{
		"Content-Type": {"application/json"}, "Ce-Specversion": {"1.0"}, "Ce-Id": {"event-1"},
		"Ce-Source": {"//example.com/test"}, "Ce-Type": {eventType},
	}, data}
}

func plainPush(body []byte) eventRequest {
	return eventRequest{http.Header{"Content-Type": {"application/json"}}, body}
}

func pushBody(messageID string, data []byte) []byte {
	return fmt.Appendf(nil, `{"subscription":"projects/enroller-ops/subscriptions/fleet-enroller","message":{"messageId":%q,"publishTime":%q,"data":%q}}`,
		messageID, time.Now().UTC().Format(time.RFC3339), base64.StdEncoding.EncodeToString(data))
}

// post fails unless the answer is 200.
func (e eventRequest) post(client *http.Client, url string) error {
	req, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(e.body))
	if err != nil {
		return err
	}
	req.Header = e.header
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	answer, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("the function answered %s: %s", resp.Status, answer)
	}
	return err
}
