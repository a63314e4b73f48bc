package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
)

const clustersPath = "/v1/projects/prod/locations/europe-west4/clusters"

func newSandbox(t *testing.T) *Sandbox {
	t.Helper()
	s, err := New(Config{
		Clock: clock.NewSimulated(), Project: "ops", Topic: "work", PolicyDatabase: "(default)",
		Google: googleapis.Config{
			Projects: []googleapis.Project{{ID: "prod", Number: "200", Parent: "organizations/1"}},
			Timing:   googleapis.DefaultTiming(),
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// describer notes when each delivery came and what it was.
func describer(t *testing.T, s *Sandbox, got *[]string) http.HandlerFunc {
	return func(_ http.ResponseWriter, req *http.Request) {
		what := req.Header.Get("Content-Type") + " " + req.Header.Get("Ce-Subject")
		if req.Header.Get("Content-Type") == "application/json" {
			var body struct {
				Message struct {
					Data       []byte
					Attributes map[string]string
				}
			}
			if err := json.NewDecoder(req.Body).Decode(&body); err != nil {
				t.Error(err)
			}
			what = string(body.Message.Data)
			if body.Message.Attributes["logging.googleapis.com/timestamp"] != "" && strings.Contains(what, "CreateCluster") {
				what = "audit"
			}
		}
		*got = append(*got, fmt.Sprint(s.Clock.Now().Sub(clock.Start), " ", strings.TrimSpace(what)))
	}
}

func TestEventsReachTheFunction(t *testing.T) {
	s := newSandbox(t)
	put := func(database, path string) {
		if err := s.Firestore.Put("ops", database, path, map[string]any{"a": true}); err != nil {
			t.Fatal(err)
		}
	}
	put("(default)", "policies/before-start")
	var got []string
	s.Start(describer(t, s, &got))

	put("(default)", "policies/my prod")
	put("(default)", "policies/prod/notes/1")
	put("(default)", "clusters/web")
	put("other", "policies/prod")
	if status, body := s.Google.Do("POST", "https://container.googleapis.com"+clustersPath, []byte(`{"cluster": {"name": "web"}}`)); status != 200 {
		t.Fatalf("HTTP %d: %s", status, body)
	}
	s.DropEvents(true)
	put("(default)", "policies/dropped")
	s.SendEvent([]byte(`{}`))
	s.Clock.Run(2 * time.Minute)

	want := []string{
		"0s application/protobuf documents/policies/my%20prod", "0s audit", "0s application/cloudevents+json",
		`1m0s {"tick":true}`, `2m0s {"tick":true}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDrainEndsThoughTicksOverlap(t *testing.T) {
	s := newSandbox(t)
	s.Start(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		_ = s.Clock.Sleep(req.Context(), 90*time.Second)
	}))
	s.Clock.Run(time.Minute)
	s.Drain()
	if got, want := s.Clock.Now().Sub(clock.Start), time.Minute+drainLimit; got != want {
		t.Errorf("drained at %v, want %v", got, want)
	}
}

func TestTransportTakesTimeAndLosesReplies(t *testing.T) {
	s := newSandbox(t)
	if err := s.Google.AddFault(googleapis.Fault{Match: "GET .*clusters", Times: 1, LoseResponse: true}); err != nil {
		t.Fatal(err)
	}
	client := &http.Client{Transport: s.Transport(time.Second)}
	if _, err := get(t, client, "http://sandbox.invalid"+clustersPath, ""); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v, want a lost reply", err)
	}
	if status, err := get(t, client, "http://sandbox.invalid"+clustersPath, ""); status != 200 {
		t.Errorf("got HTTP %d, %v", status, err)
	}
	if got := s.Clock.Now().Sub(clock.Start); got != 2*time.Second {
		t.Errorf("two calls took %v, want 2s", got)
	}
}

func TestServed(t *testing.T) {
	s := newSandbox(t)
	served, err := s.Serve(0, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer served.Close()

	if err := s.Google.AddFault(googleapis.Fault{Match: "GET .*clusters", Status: 503}); err != nil {
		t.Fatal(err)
	}
	for agent, want := range map[string]int{"curl/8": 200, "google-api-go-client fleet-enroller/1": 503} {
		if status, err := get(t, http.DefaultClient, served.REST+clustersPath, agent); status != want {
			t.Errorf("%s: HTTP %d, %v; want %d", agent, status, err, want)
		}
	}

	bodies := make(chan string, 1)
	function := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		bodies <- req.URL.Path + " " + string(body)
	}))
	defer function.Close()
	remote, err := Remote(function.URL+"/Enroll", nil)
	if err != nil {
		t.Fatal(err)
	}
	s.Start(remote)
	conn, err := grpc.NewClient(served.GRPC, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := pubsubpb.NewPublisherClient(conn).Publish(t.Context(), &pubsubpb.PublishRequest{
		Topic: "projects/ops/topics/work", Messages: []*pubsubpb.PubsubMessage{{Data: []byte("hi")}},
	}); err != nil {
		t.Fatal(err)
	}
	s.Drain()
	if len(bodies) == 0 {
		t.Fatal("nothing was delivered")
	}
	if got := <-bodies; !strings.HasPrefix(got, `/Enroll {"message":{"data":"aGk="`) {
		t.Errorf("the function got %s", got)
	}
}

func get(t *testing.T, client *http.Client, url, agent string) (int, error) {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	req.Header.Set("User-Agent", agent)
	resp, err := client.Do(req)
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, resp.Body.Close()
}
