package test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

// slowGoogle has every REST call take so long.
func (r *rig) slowGoogle(latency time.Duration) {
	r.rest = func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
		if err := r.Sandbox.Clock.Sleep(req.Context(), latency); err != nil {
			return nil, err
		}
		return next.RoundTrip(req)
	}
}

func TestTheDeadlineCutsARunOff(t *testing.T) {
	for name, tc := range map[string]struct{ latency, longest time.Duration }{
		"the calls add up to the deadline": {latency: 28 * time.Second, longest: 100 * time.Second},
		"one call passes its timeout":      {latency: time.Hour, longest: 30 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.slowGoogle(tc.latency)
			began := r.Sandbox.Clock.Now()
			r.must(r.Apply(scenario.Step{Publish: "acme-prod/europe-west4/web", Then: new(scenario.Duration(0))}))
			first := r.Result().History["acme-prod_europe-west4_web"][0]
			message, _ := first["message"].(string)
			at, _ := first["at"].(time.Time)
			if first["state"] != string(enroll.Retrying) || !strings.Contains(message, "deadline exceeded") || at.Sub(began) != tc.longest {
				t.Errorf("the run ended after %s with %v", at.Sub(began), first)
			}
			if longest := r.Usage().LongestInvocation; longest < tc.longest.Seconds() || longest > enroll.Deadline.Seconds() {
				t.Errorf("the longest invocation took %v seconds", longest)
			}
			r.rest = nil
			r.run(30 * time.Minute)
			r.wantEnrolled(1)
		})
	}
}
