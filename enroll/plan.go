package enroll

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/policy"
)

// Input is all that a plan depends on.
type Input struct {
	Target    Target
	Fleets    Fleets
	Selection Selection
	Desired   policy.Desired
	Observed  Observed
	Last      Record
	Hold      Hold
	Now       time.Time
}

// Result is a plan: the writes to make, and the record as things stand before them.
type Result struct {
	Steps  []Step
	Record Record
	// Follows holds the digest of each changed fleet default that the cluster is to follow, by fleet
	// and feature. FollowedBy is the policy that says so.
	Follows    map[string]string
	FollowedBy string

	problems []*problem
	lookAt   time.Time // when to look again though nothing is wrong
}

type planner struct {
	*Input
	Result
	mem *memory
	// wanted holds the keys of the attempts that this plan still has a use for.
	wanted map[string]bool
	// young says that a fleet default may still land on the membership.
	young bool
}

// Plan works out the steps that bring a cluster to what its policies want. It is pure, and dry runs,
// applying and read-back all use its one result.
func Plan(in Input) Result {
	p := &planner{Input: &in, mem: in.recall(), wanted: map[string]bool{}}
	if in.onHold() {
		return in.held()
	}
	p.begin()
	if !in.Target.IsMember() {
		p.planLeftovers()
	}
	if in.managed() {
		p.planEnrollment()
	}
	p.conclude()
	return p.Result
}

func (in *Input) onHold() bool { return in.Now.Before(in.Hold.Until) }

// held leaves everything in the record as it was, but for the state.
func (in *Input) held() Result {
	// Nothing announces a hold's deletion, so it is looked for now and then.
	const lookEvery = 10 * time.Minute
	r := in.Last
	r.SchemaVersion, r.Cluster, r.Project, r.Plan = SchemaVersion, in.Target.String(), in.Target.Project(), nil
	r.State, r.Reason, r.Fix = Skipped, OnHold, "To end it early: enroller hold "+r.Cluster+" --release"
	r.Message = strings.TrimSpace("On hold until " + in.Hold.Until.UTC().Format(time.RFC3339) + ". " + in.Hold.Reason)
	return Result{Record: r, lookAt: in.Now.Add(min(in.Hold.Until.Sub(in.Now), lookEvery))}
}

func (in *Input) managed() bool {
	return !in.gone() && (len(in.Desired.Policies) > 0 || in.Selection.Wait != nil)
}

// recall returns the record's memory as it holds for the cluster that now has the name.
func (in *Input) recall() *memory {
	mem := recall(in.Last.Memory)
	if id := in.identity(); id != "" && id != mem.ClusterID {
		old := mem
		mem = recall("")
		mem.ClusterID, mem.Journal, mem.Retriggers, mem.Leftovers = id, old.Journal, old.Retriggers, old.Leftovers
		if old.Claim != "" && !slices.Contains(mem.Leftovers, old.Claim) {
			mem.Leftovers = append(mem.Leftovers, old.Claim)
		}
	}
	return mem
}

func (p *planner) begin() {
	r := p.Last
	r.SchemaVersion, r.Cluster, r.Project = SchemaVersion, p.Target.String(), p.Target.Project()
	r.Plan, r.Features = nil, maps.Clone(r.Features)
	if !p.gone() {
		if r.ClusterID != "" && r.ClusterID != p.identity() {
			r.Creator, r.Membership, r.Features, r.Scopes = "", nil, nil, nil
		}
		r.ClusterID, r.Policies, r.Revisions = p.identity(), p.Desired.Policies, p.Selection.Revisions
		r.Rollouts = p.Selection.Rollouts
	}
	r.Warnings = slices.Clone(p.Selection.Warnings)
	if r.Features == nil {
		r.Features = map[feature.Name]FeatureStatus{}
	}
	for name := range r.Features {
		_, named := p.Desired.Features[name]
		if !p.gone() && p.Selection.Wait == nil && !named && (!p.managed() || !slices.Contains(p.mem.Unnamed, name)) {
			r.Features[name] = FeatureStatus{Outcome: Unmanaged}
		}
	}
	p.Record = r
}

func (p *planner) planEnrollment() {
	if p.report(p.readiness()) || p.report(p.admission()) {
		return
	}
	member, goesOn := p.planMembership()
	if !goesOn {
		return
	}
	p.planFeatures(member, p.planIssuer(member))
	if member != nil && !p.young && len(p.Steps) == 0 {
		p.mem.JoinedAt = time.Time{} // that was the last look for a late default
	}
	p.planScopes(member)
	p.report(p.planContainerd(member == nil))
	for _, key := range slices.Sorted(maps.Keys(p.mem.Attempts)) {
		p.retire(key)
	}
}

// report notes a problem, and says whether there was one.
func (p *planner) report(trouble *problem) bool {
	if trouble != nil {
		p.problems = append(p.problems, trouble)
	}
	return trouble != nil
}

// readiness says why nothing can be done for the cluster yet.
func (in *Input) readiness() *problem {
	if wait := in.Selection.Wait; wait != nil {
		return waiting(wait.Reason, "%s", wait.Message).fix("%s", wait.Fix)
	}
	if c := in.Observed.Cluster; c != nil {
		switch c.Status {
		case "RUNNING", "RECONCILING", "DEGRADED":
		case "ERROR":
			return blocked(ClusterFailed, "GKE reports the cluster in state ERROR, and deletes such clusters.").
				fix("gcloud container clusters describe %s --location %s --project %s", c.Name.Name, c.Name.Location, c.Name.Project)
		default:
			return waiting(ClusterNotReady, "The cluster is %s.", c.Status)
		}
	}
	// A flaw inside one feature stops only that feature. Any other could change what is safe for all.
	for _, flaw := range in.Desired.Flaws {
		if !flaw.Field.Within("features") && !flaw.Field.Within(containerdField) {
			return flawProblem(flaw)
		}
	}
	return in.versionFloor()
}

// conclude sums the problems up as the record's state.
func (p *planner) conclude() {
	r := &p.Record
	r.Memory = p.mem.encode()
	if len(p.Steps) > 0 {
		p.problems = append(p.problems, waiting(OperationPending, "Next: %s.", p.Steps[0].Summary))
	}
	r.State, r.Reason, r.Message, r.Fix = Enrolled, "", "", ""
	r.take(p.problems)
	switch {
	case p.gone():
		r.State = Removed
		r.Message = strings.TrimSpace("The cluster is gone. " + r.Message + p.leftBehind())
	case !p.managed():
		r.State, r.Reason = Skipped, NoMatchingPolicy
		r.Message = strings.TrimSpace("No policy that is enforced or in a dry run matches. " + r.Message)
	case r.State == Enrolled:
		r.Message = "Enrolled as " + r.Membership.Name + "."
	}
}

// take makes the gravest problem the record's state, and mentions others that need a person.
func (r *Record) take(problems []*problem) {
	for _, state := range []State{Blocked, Retrying, Waiting} {
		at := slices.IndexFunc(problems, func(p *problem) bool { return p.State == state })
		if at < 0 {
			continue
		}
		first := problems[at]
		r.State, r.Reason, r.Message, r.Fix = state, first.Reason, clip(first.Message, longestMessage), clip(first.Fix, longestMessage)
		for _, other := range problems[at+1:] {
			if other.State == Blocked && other.Reason != first.Reason {
				r.Message += " Also " + string(other.Reason) + ": " + clip(other.Message, longestValue)
			}
		}
		return
	}
}
