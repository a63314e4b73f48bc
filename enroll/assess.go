package enroll

import (
	"context"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/policy"
)

// Selection is the policies that apply to one cluster, each at the revision that the cluster may have.
type Selection struct {
	Enforced []*policy.Policy
	DryRun   []*policy.Policy
	// Revisions gives the revision of each of those policies.
	Revisions map[string]int64
	// Rollouts is the record's field of that name.
	Rollouts map[string]int64
	// Halted says that the cluster has a revision whose rollout is halted.
	Halted bool
	// Enforcing reports whether a policy is enforced anywhere.
	Enforcing func(policy string) bool
	// MayFollow reports whether a policy's rollout lets the cluster move to a changed fleet default.
	MayFollow func(policy, key, digest string) bool
	// Wait, when set, says why nothing may be done for the cluster yet.
	Wait     *Wait
	Warnings []string
}

// Wait is a reason, on the policies' side, to leave a cluster alone for now.
type Wait struct {
	Reason       Reason
	Policy       string
	Message, Fix string
}

// Candidate is a cluster that asks for its policies.
type Candidate struct {
	RecordID  string
	Subject   policy.Subject
	CreatedAt time.Time
	// Revisions and Rollouts are those that have reached the cluster so far.
	Revisions map[string]int64
	Rollouts  map[string]int64
	// Registered says that its record has a membership.
	Registered bool
}

// Policies is the set of live policies.
type Policies interface {
	UsesFolders() bool
	Select(Candidate) Selection
}

// Assessor looks at clusters and plans for them. It writes nothing.
type Assessor struct {
	Cloud   Reader
	Fleets  Fleets
	Sources policy.Sources
	// ReadOnly records every plan as a dry run.
	ReadOnly bool
	Clock    Clock
	// Abort is the one panic that is not contained: the server's signal to drop the request.
	Abort error
}

// Assessment is one cluster as observed, with its plans.
type Assessment struct {
	Input Input
	// Result is the plan under the enforced policies.
	Result Result
	// Trial is the plan under the dry-run policies as well, with its input, when there are any.
	Trial      *Result
	TrialInput Input
}

// Gone reports whether the cluster is confirmed not to exist.
func (a *Assessment) Gone() bool { return a.Input.gone() }

// Candidate describes the cluster to a set of policies.
func (in *Input) Candidate() Candidate {
	c := Candidate{RecordID: in.Target.RecordID(), Subject: in.Subject()}
	if in.Observed.Cluster != nil {
		c.CreatedAt = in.Observed.Cluster.CreatedAt
	} else if !in.gone() {
		c.CreatedAt = in.Observed.Memberships[0].CreatedAt
	}
	if in.Last.ClusterID == in.identity() {
		c.Rollouts = in.Last.Rollouts
		c.Revisions, c.Registered = in.Last.Revisions, in.Last.Membership != nil && in.Last.Membership.Outcome != Pending
	}
	return c
}

// Assess observes one cluster and plans for it. On an error, the assessment holds what was learnt before it.
func (s *Assessor) Assess(ctx context.Context, policies Policies, target Target, last Record, hold Hold) (*Assessment, error) {
	a := &Assessment{Input: Input{Target: target, Fleets: s.Fleets, Last: last, Hold: hold, Now: s.Clock.Now()}}
	if err := s.choose(ctx, policies, a); err != nil {
		return a, err
	}
	if err := s.plan(ctx, &a.Input, &a.Result); err != nil {
		return a, err
	}
	return a, s.try(ctx, a)
}

func (s *Assessor) choose(ctx context.Context, policies Policies, a *Assessment) error {
	in := &a.Input
	if err := in.observeTarget(ctx, s.Cloud, policies.UsesFolders()); err != nil {
		return err
	}
	in.Selection, in.Desired = Selection{}, policy.Desired{}
	if !in.gone() {
		in.Selection = policies.Select(in.Candidate())
		in.Desired = policy.Layer(in.Selection.Enforced, in.Subject(), s.Sources)
	}
	return nil
}

func (s *Assessor) plan(ctx context.Context, in *Input, out *Result) error {
	in.Now = s.Clock.Now()
	if err := in.observeFleet(ctx, s.Cloud); err != nil {
		return err
	}
	return s.replan(ctx, in, out)
}

// replan plans from what is observed. Defaults that were cached, or read in an earlier round, never
// decide a write over a live spec or a verdict against a feature: they are read again first.
func (s *Assessor) replan(ctx context.Context, in *Input, out *Result) error {
	*out = Plan(*in)
	weighty := slices.ContainsFunc(out.Steps, func(step Step) bool { return step.replaces || step.Action == EnableFeature })
	for _, p := range out.problems {
		weighty = weighty || p.feature != "" && (p.State == Blocked || in.Observed.Features[p.feature].State == "ENABLING")
	}
	if in.Observed.featuresFresh || in.Observed.Features == nil || !weighty {
		return nil
	}
	known := len(in.Observed.Features)
	if err := in.observeFeatures(ctx, s.Cloud, true); err != nil {
		return err
	}
	if len(in.Observed.Features) != known || in.lacksSpecs() {
		if err := in.observeSpecs(ctx, s.Cloud); err != nil {
			return err
		}
	}
	*out = Plan(*in)
	return nil
}

// lacksSpecs reports whether a feature is in effect whose live spec was not read.
func (in *Input) lacksSpecs() bool {
	for name := range in.Observed.Features {
		_, named := in.Desired.Features[name]
		if _, read := in.Observed.Specs[name]; !read && (named || slices.Contains(in.unnamedDefaults(), name)) {
			return true
		}
	}
	return false
}

// try plans with the dry-run policies added.
func (s *Assessor) try(ctx context.Context, a *Assessment) error {
	a.Trial = nil
	selection := a.Input.Selection
	if len(selection.DryRun) == 0 || a.Input.onHold() {
		return nil
	}
	a.TrialInput = a.Input
	a.TrialInput.Desired = policy.Layer(slices.Concat(selection.Enforced, selection.DryRun), a.Input.Subject(), s.Sources)
	a.TrialInput.Selection.MayFollow = nil
	if wait := selection.Wait; wait != nil && wait.Reason == RolloutPending {
		a.TrialInput.Selection.Wait = nil
	}
	trial := &Result{}
	err := s.plan(ctx, &a.TrialInput, trial)
	if err != nil && !a.Input.managed() {
		return err
	}
	if err != nil {
		// A dry-run policy must not disturb what is enforced, even by failing.
		trial.Record.take([]*problem{a.TrialInput.explain(asFault(err), "Reading the fleet", Step{}, 0)})
	}
	a.Trial = trial
	return nil
}

// Record returns the record that the assessment stands for. With dry set, its steps are only listed.
func (s *Assessor) Record(a *Assessment, dry bool) Record {
	r := a.Result.Record
	if (dry || s.ReadOnly) && len(a.Result.Steps) > 0 {
		r.Plan = recordedSteps(a.Result.Steps)
		if r.State != Removed && r.State != Skipped {
			r.State, r.Reason, r.Message, r.Fix = Planned, "", "A dry run was asked for, so nothing was written.", ""
			if s.ReadOnly {
				r.Reason, r.Message, r.Fix = ReadOnly, "ENROLLER_READ_ONLY is on, so nothing was written.", "Deploy with read-only off to apply the plan."
			}
		}
	}
	if a.Trial == nil {
		return r
	}
	r.Plan = recordedSteps(a.Trial.Steps)
	trial := a.Trial.Record
	switch {
	case a.Input.managed():
		if trial.State == Blocked && trial.Message != a.Result.Record.Message {
			r.Warnings = append(slices.Clone(r.Warnings), "With the dry-run policies it would be blocked: "+trial.Message)
		}
	case trial.Reason == ClusterNotReady:
		r.State, r.Reason, r.Message, r.Fix, r.Policies = Waiting, trial.Reason, trial.Message, "", trial.Policies
	case trial.State == Enrolled || trial.Reason == OperationPending:
		r.State, r.Reason, r.Policies = Planned, "", trial.Policies
		r.Message, r.Fix = "Only dry-run policies match, so nothing was written.", "Set mode: enforce to apply the plan."
	default:
		r.State, r.Reason, r.Message, r.Fix, r.Policies = Planned, trial.Reason, trial.Message, trial.Fix, trial.Policies
	}
	return r
}

func recordedSteps(steps []Step) []Step {
	var out []Step
	for _, step := range steps {
		out = append(out, step.recorded())
	}
	return out
}

// Retryable reports whether a person's re-trigger would have a failed write made again.
func (r Result) Retryable() bool {
	return slices.ContainsFunc(r.problems, func(p *problem) bool { return !p.RetryAt.IsZero() || p.Reason == NotEffective })
}
