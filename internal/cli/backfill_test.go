package cli

import (
	"bytes"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// advancingClock lets the function work whenever the command sleeps. After an hour it times the command out.
type advancingClock struct {
	d     *testDeployment
	until time.Time
}

func (c advancingClock) Now() time.Time { return c.d.Sandbox.Clock.Now() }

func (c advancingClock) Sleep(context.Context, time.Duration) error {
	if !c.Now().Before(c.until) {
		return context.DeadlineExceeded
	}
	return c.d.Advance(20 * time.Second)
}

// follow does the waiting of enroll --all --wait in simulated time, and returns what it printed.
func (d *testDeployment) follow() (string, error) {
	d.t.Helper()
	var printed bytes.Buffer
	cmd := &cobra.Command{}
	cmd.SetContext(withEnvironment(d.t.Context(), d.env))
	cmd.SetOut(&printed)
	cmd.SetErr(&printed)
	s, err := connect(cmd)
	if err != nil {
		d.t.Fatal(err)
	}
	defer s.Close()
	clock := advancingClock{d: d, until: d.Sandbox.Clock.Now().Add(time.Hour)}
	s.Clock = clock
	s.Reconciler.Clock = clock
	if err := awaitPolicies(cmd.Context(), cmd, s); err != nil {
		d.t.Fatal(err)
	}
	b, err := newBackfill(cmd, s, selector{}, true)
	if err != nil {
		d.t.Fatal(err)
	}
	err = b.wait(cmd.Context(), cmd, "table")
	return printed.String(), err
}

func (d *testDeployment) wantEveryClusterAt(revision int64) {
	d.t.Helper()
	for _, r := range decodedOutput[[]enroll.Record](d, "status") {
		if r.Revisions["prod"] != revision || r.Reason != "" {
			d.t.Errorf("%s has revision %d and reason %q, want revision %d and none", r.Cluster, r.Revisions["prod"], r.Reason, revision)
		}
	}
}

func TestWaitFollowsEnrolledClustersThroughTheirWaves(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(directoryPolicy("two", "4m"))
	printed, err := d.follow()
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, printed, "soaking until", "3 Enrolled.")
	d.wantEveryClusterAt(2)
}

func TestWaitFollowsANewClusterToTheLiveRevision(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(directoryPolicy("two", "4m"), `{cluster: {project: acme-prod, location: us-east1, name: late}, then: 0s}`)
	printed, err := d.follow()
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, printed, "4 Enrolled.")
	d.wantEveryClusterAt(2)
}

func TestWaitEndsAtAHaltAndFollowsTheFix(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(directoryPolicy("prdo", "0s"))
	printed, err := d.follow()
	if err == nil || !strings.Contains(err.Error(), "the rollout of prod is Halted") {
		t.Fatalf("got %v, want the halt", err)
	}
	wantAll(t, printed, "RolloutPending", "3 Enrolled (2 waiting for a rollout).")

	d.playSteps(directoryPolicy("two", "0s"))
	if _, err := d.follow(); err != nil {
		t.Fatal(err)
	}
	d.wantEveryClusterAt(3)
}

func TestWaitEndsAtAPause(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(directoryPolicy("two", "4m"))
	d.exits(0, "rollout", "pause", "prod")
	began := d.Sandbox.Clock.Now()
	_, err := d.follow()
	if err == nil || !strings.Contains(err.Error(), "the rollout of prod is Paused") {
		t.Fatalf("got %v, want the pause", err)
	}
	if waited := d.Sandbox.Clock.Now().Sub(began); waited > 5*time.Minute {
		t.Errorf("it waited %v for a paused rollout", waited)
	}
	d.wantRollout(rollout.Paused, 1)
}
