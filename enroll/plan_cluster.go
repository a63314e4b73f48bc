package enroll

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/policy"
)

const containerdField feature.Path = "cluster.containerdConfig"

const cloudPlatformScope = "https://www.googleapis.com/auth/cloud-platform"

// versionFloor holds a cluster back while its control plane is too old. We never upgrade one.
func (in *Input) versionFloor() *problem {
	c, minimum := in.Observed.Cluster, in.Desired.Cluster.MinMasterVersion
	if c == nil || minimum == "" {
		return nil
	}
	floor, floorErr := policy.ParseVersion(minimum)
	running, err := policy.ParseVersion(c.MasterVersion)
	if floorErr == nil && err == nil && running.AtLeast(floor) {
		return nil
	}
	return waiting(VersionBelowMinimum, "The control plane runs %q, and policy %s wants at least %s.", c.MasterVersion, in.Desired.Sources["cluster.minMasterVersion"], minimum).
		fix("gcloud container clusters upgrade %s --master --location %s --project %s", c.Name.Name, c.Name.Location, c.Name.Project)
}

// planContainerd sets the cluster's default containerd configuration. That re-creates nodes, and GKE
// takes no request id, so the write is never repeated on a guess.
func (p *planner) planContainerd(later bool) *problem {
	c, want, def := p.Observed.Cluster, p.Desired.Cluster.ContainerdConfig, feature.Containerd
	if c == nil {
		return nil
	}
	if flaws := p.Desired.FlawsUnder(containerdField); len(flaws) > 0 {
		return flawProblem(flaws[0])
	}
	if len(want) == 0 {
		return nil
	}
	want = def.Sendable(want)
	p.warnOfPools(want)
	key, source := string(UpdateContainerd), p.sourceOf(containerdField)
	missing := def.Missing(def.Fields(c.Containerd), def.Fields(want))
	if len(missing) == 0 {
		p.confirm(key)
		return nil
	}
	if !p.Desired.Cluster.AllowNodeRecreation {
		return blocked(NodeRecreationNotAllowed, "The cluster's containerdConfig differs from policy %s in %s, and writing it re-creates nodes.", source, list(missing)).
			fix("Set cluster.allowNodeRecreation: true in policy %s, or make the change yourself in a maintenance window.", source)
	}
	spec := def.Sendable(def.Merge(c.Containerd, want))
	step := Step{
		Action: UpdateContainerd, Resource: c.Name.String(), Cluster: c.Name, Spec: spec, Changes: changes(def, c.Containerd, spec),
		Summary: "set containerdConfig, which re-creates nodes", later: later,
		salt: feature.Digest(want, source, p.Selection.Revisions[source]),
	}
	if a := p.mem.Attempts[key]; a != nil && p.underway(a) == nil {
		p.wanted[key] = true
		updating := c.Status == "RECONCILING"
		if a.Started = a.Unsure && (a.Started || updating); a.Started && !updating {
			a.Unsure, a.Started, a.Problem, a.DoneAt = false, false, nil, a.StartedAt
		}
		if a.Unsure && (updating || p.Now.Before(a.StartedAt.Add(replyLag))) {
			return waiting(OperationPending, "Waiting to see whether %q, which got no answer, took effect.", a.Step.Summary)
		}
		if a.Digest == step.digest() && !a.DoneAt.IsZero() {
			return blocked(NotEffective, "GKE accepted containerdConfig, but the cluster still differs in %s.", list(missing)).
				fix("Check that the cluster's version and node image support these settings. Then change policy %s, or re-trigger the cluster to write once more.", source)
		}
	}
	return p.propose(step)
}

// warnOfPools reports node pools on which the cluster's default would silently do nothing.
func (p *planner) warnOfPools(want feature.Spec) {
	def := feature.Containerd
	usesSecrets := strings.Contains(strings.ToLower(fmt.Sprint(want)), "secret")
	var overriding, unscoped []string
	for _, pool := range p.Observed.Cluster.Pools {
		if len(pool.Containerd) > 0 && !def.Has(def.Fields(pool.Containerd), def.Fields(want)) {
			overriding = append(overriding, pool.Name)
		}
		if usesSecrets && !slices.Contains(pool.Scopes, cloudPlatformScope) {
			unscoped = append(unscoped, pool.Name)
		}
	}
	warn := func(pools []string, text string) {
		if len(pools) > 0 {
			p.Record.Warnings = append(p.Record.Warnings, text+": "+clip(list(pools), longestMessage)+".")
		}
	}
	warn(overriding, "Node pools that override containerdConfig with their own")
	warn(unscoped, "Node pools that lack the cloud-platform scope, and so cannot read containerdConfig's secrets")
}
