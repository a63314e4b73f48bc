package main

import (
	"net/http"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

func TestANewClusterTakesFewCallsInItsFirstHour(t *testing.T) {
	testenv.Slow(t, "simulates an hour 24 times")
	t.Parallel()
	if row, err := newClusterCallsTarget(); err != nil || !row.met {
		t.Errorf("%+v, %v", row, err)
	}
}

func TestClustersOverQuotaAddNothingToTheHistory(t *testing.T) {
	testenv.Slow(t, "simulates six hours")
	t.Parallel()
	h, err := playBlocked(fullFleet(5, 6*time.Hour))
	if err != nil || h.blocked != 5 || h.refusals < 5*20 || h.repeats > 0 {
		t.Errorf("%+v, %v", h, err)
	}
}

// Their requests are shared, so most tries wait in a queue before they are refused.
func TestRefusedSharedRequestsAddNothingToTheHistory(t *testing.T) {
	testenv.Slow(t, "simulates three hours")
	t.Parallel()
	const clusters = 8
	s := emptyFolder(true)
	s.Steps = []scenario.Step{
		{Fault: &googleapis.Fault{Match: "PATCH .*/features/servicemesh", Status: http.StatusForbidden}, Then: then(0)},
		{Cluster: newClusters(clusters), Then: then(30 * time.Minute)},
	}
	early, err := playBlocked(s)
	if err != nil {
		t.Fatal(err)
	}
	s.Steps = append(s.Steps, scenario.Step{Wait: then(3 * time.Hour)})
	late, err := playBlocked(s)
	if err != nil || late.blocked != clusters || late.refusals <= early.refusals || late.entries != early.entries {
		t.Errorf("%+v after half an hour, and then %+v, %v", early, late, err)
	}
}

// The cluster is an existing one, so each try needs a place in a rollout.
func TestNoLastingRefusalAddsToTheHistory(t *testing.T) {
	testenv.Slow(t, "simulates seven hours for each refusal")
	t.Parallel()
	for name, fault := range map[string]googleapis.Fault{
		"registering is denied": {Match: "POST .*/memberships", Status: http.StatusForbidden},
		"specs are denied":      {Match: "PATCH .*/features/", Status: http.StatusForbidden},
		"specs are invalid":     {Match: "PATCH .*/features/", Status: http.StatusBadRequest},
		"Hub is throttling":     {Match: "PATCH .*/features/", Status: http.StatusTooManyRequests},
		"Hub is failing":        {Match: "POST .*/memberships", Status: http.StatusServiceUnavailable},
	} {
		for source, fromDefaults := range map[string]bool{"explicit": false, "defaults": true} {
			t.Run(name+"/"+source, func(t *testing.T) {
				s := emptyFolder(fromDefaults)
				last := len(s.Given) - 1
				policy := s.Given[last].Policy
				s.Given[last] = scenario.Step{Cluster: newClusters(0)}
				s.Steps = []scenario.Step{{Fault: &fault, Then: then(0)}, {Policy: policy, Then: then(7 * time.Hour)}}
				// The second of two features may be refused, or become a lasting error, a little after the first.
				const mostEntries, mostRepeats = 8, 1
				h, err := playBlocked(s)
				if err != nil || h.blocked != 1 || h.refusals < 2 || h.repeats > mostRepeats || h.entries > mostEntries {
					t.Errorf("%+v, %v", h, err)
				}
			})
		}
	}
}
