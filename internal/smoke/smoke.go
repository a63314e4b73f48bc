// Package smoke tries, on one disposable cluster, the behaviour of GKE Hub that the product relies on
// and Google does not document. Its requests are the function's own: they go through internal/gcp.
// It may import enroll, internal/feature, internal/gcp and internal/location.
package smoke

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/gcp"
	"github.com/fleet-enroller/enroller/internal/location"
)

// Test is one run. Set the exported fields, call Prepare, and then Run.
type Test struct {
	Cloud   *gcp.Client
	Clock   enroll.Clock
	Fleet   string
	Cluster enroll.ClusterName

	// member and twin are the two memberships that it tries to create.
	member, twin enroll.MembershipName
	issuer       string
	// enabled lists the fleet's active features, and defaults has those defaults that the cluster can take.
	enabled  []*feature.Definition
	defaults map[feature.Name]feature.Spec

	attempts   []attempt
	operations []enroll.Operation
	results    map[subject]Result
	errors     []string
}

// Report is the outcome of a run.
type Report struct {
	Results []Result `json:"results"`
	// Errors are what cut a part of the run short.
	Errors []string `json:"errors,omitempty"`
	// Leftovers says what could not be cleaned up, each with the command that removes it.
	Leftovers []string `json:"leftovers,omitempty"`
}

// Prepare only reads. It refuses a cluster that is unfit, and otherwise says what Run will write.
func (t *Test) Prepare(ctx context.Context) (plan []string, err error) {
	cluster, err := t.Cloud.Cluster(ctx, t.Cluster)
	if err != nil {
		return nil, fmt.Errorf("read cluster %s: %w", t.Cluster, err)
	}
	if err := t.checkFit(ctx, cluster); err != nil {
		return nil, err
	}
	if cluster.WorkloadPool != "" {
		t.issuer = "https://container.googleapis.com/v1/" + t.Cluster.String()
	}
	if err := t.readFeatures(ctx); err != nil {
		return nil, fmt.Errorf("list the features of %s: %w", t.Fleet, err)
	}
	t.member = enroll.MembershipName{Fleet: t.Fleet, Location: location.Region(t.Cluster.Location), ID: "enroller-smoke-" + uuid.NewString()[:8]}
	t.twin = t.member
	t.twin.ID += "-twin"

	plan = []string{
		fmt.Sprintf("Register %s as %s. The fleet's defaults may install software on it. If the project has no fleet, Google creates one, which stays.", t.Cluster, t.member),
		fmt.Sprintf("Try to register it again as %s.", t.twin),
	}
	for _, def := range t.withDefaults() {
		plan = append(plan, fmt.Sprintf("Clear this member's %s entry, and then set it to the fleet default.", def.Name))
	}
	for _, def := range t.enabled {
		plan = append(plan, fmt.Sprintf("Write this member's %s entry, %s. Write it again, and then delete it.", def.Name, trials[def.Name].effect))
	}
	return append(plan, "Delete the memberships that it created, also after an error or Ctrl-C."), nil
}

func (t *Test) checkFit(ctx context.Context, cluster *enroll.Cluster) error {
	switch {
	case cluster == nil:
		return fmt.Errorf("there is no cluster %s: check its project, location and name", t.Cluster)
	case cluster.FleetProject != "" || !cluster.Membership.IsZero():
		return fmt.Errorf("%s is already in a fleet: name a disposable cluster that is in none", t.Cluster)
	case cluster.Status != "RUNNING":
		return fmt.Errorf("%s is %s: wait until it is RUNNING", t.Cluster, cluster.Status)
	}
	// That cluster.fleet shows every registration is one of the things being tested.
	roster, err := t.Cloud.Roster(ctx, t.Fleet, true)
	if err != nil {
		return fmt.Errorf("list the memberships of %s: %w", t.Fleet, err)
	}
	for _, m := range roster.All() {
		if m.Link == t.Cluster {
			return fmt.Errorf("%s is already in a fleet, as %s: name a disposable cluster that is in none", t.Cluster, m.Name)
		}
	}
	return nil
}

func (t *Test) readFeatures(ctx context.Context) error {
	features, err := t.Cloud.FleetFeatures(ctx, t.Fleet, true)
	if err != nil {
		return err
	}
	t.defaults = map[feature.Name]feature.Spec{}
	for _, def := range feature.All {
		found := features[def.Name]
		if found.State != "ACTIVE" {
			continue
		}
		t.enabled = append(t.enabled, def)
		canTakeIt := t.issuer != "" || !def.NeedsWorkloadIdentity
		if len(found.Default) > 0 && canTakeIt {
			t.defaults[def.Name] = found.Default
		}
	}
	return nil
}

// Run tries each point, and cleans up even if ctx ends.
func (t *Test) Run(ctx context.Context) Report {
	t.results = map[subject]Result{}
	t.skipWhatTheFleetLacks()
	if err := t.register(ctx); err != nil {
		t.fail(ctx, err)
	} else {
		t.runStages(ctx)
	}
	if ctx.Err() != nil {
		t.errors = append(t.errors, "interrupted")
	}
	leftovers := t.cleanUp(context.WithoutCancel(ctx))
	return Report{Results: t.allResults(), Errors: t.errors, Leftovers: leftovers}
}

// runStages makes the explicit writes last, so that they take away what the defaults installed.
func (t *Test) runStages(ctx context.Context) {
	for _, stage := range []func(context.Context) error{
		t.tryReads, t.tryMasks, t.tryClusterFleet, t.tryTwin, t.tryInheritance, t.trySync, t.tryExplicitWrites,
	} {
		if ctx.Err() != nil {
			return
		}
		if err := stage(ctx); err != nil {
			t.fail(ctx, err)
		}
	}
}

// fail notes an error, unless it only follows from an interruption.
func (t *Test) fail(ctx context.Context, err error) {
	if ctx.Err() == nil {
		t.errors = append(t.errors, feature.Redact(err.Error()))
	}
}

func (t *Test) skipWhatTheFleetLacks() {
	for _, def := range feature.All {
		if t.defaults[def.Name] == nil {
			t.skip(def, "The fleet has no default that this cluster can take. This test never sets one.", defaultPoints...)
		}
		if !slices.Contains(t.enabled, def) {
			t.skip(def, "The fleet does not have "+string(def.Name)+" enabled. This test enables no feature.", pointsOf(def)...)
		}
	}
}
