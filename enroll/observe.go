package enroll

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/policy"
)

// Observed is everything that a plan is made from.
type Observed struct {
	// Project is the target's own project.
	Project Project
	// Cluster is nil when the cluster is gone, and for a member that is not a GKE cluster.
	Cluster *Cluster
	// Fleet is the fleet that the target is to be in. Its ID is empty when none is chosen.
	Fleet Project
	// Memberships are those that point at the cluster, or the member itself.
	Memberships []*Membership
	// Taken are names that we might choose and that another cluster has.
	Taken    []MembershipName
	Features map[feature.Name]FleetFeature
	Specs    map[feature.Name]MemberFeature
	Bindings []Binding

	featuresFresh bool
}

func compareMemberships(a, b *Membership) int { return cmp.Compare(a.Name.String(), b.Name.String()) }

func (in *Input) gone() bool {
	if in.Target.IsMember() {
		return len(in.Observed.Memberships) == 0
	}
	return in.Observed.Cluster == nil
}

// identity tells a cluster from an earlier one of the same name.
func (in *Input) identity() string {
	switch {
	case in.gone():
		return ""
	case in.Target.IsMember():
		return in.Observed.Memberships[0].UniqueID
	}
	return in.Observed.Cluster.ID
}

// Subject describes the target to policies.
func (in *Input) Subject() policy.Subject {
	project := in.Observed.Project
	s := policy.Subject{Project: project.ID, ProjectNumber: project.Number}
	for _, ancestor := range project.Ancestors {
		if number, ok := strings.CutPrefix(ancestor, "folders/"); ok {
			s.Folders = append(s.Folders, number)
		}
	}
	if c := in.Observed.Cluster; c != nil {
		s.Kind, s.Location, s.Name, s.Labels = "gke", c.Name.Location, c.Name.Name, c.Labels
		s.Autopilot, s.MasterVersion, s.ReleaseChannel, s.Network = c.Autopilot, c.MasterVersion, c.ReleaseChannel, c.Network
	} else if !in.gone() {
		m := in.Observed.Memberships[0]
		s.Kind, s.Location, s.Name, s.Labels = m.Kind, m.Name.Location, m.Name.ID, m.Labels
	}
	return s
}

// observeTarget reads what policies are matched on.
func (in *Input) observeTarget(ctx context.Context, cloud Reader, folders bool) (err error) {
	o := &in.Observed
	if o.Project, err = cloud.Project(ctx, in.Target.Project(), folders || in.Fleets.usesAncestors()); err != nil {
		return err
	}
	if !in.Target.IsMember() {
		o.Cluster, err = cloud.Cluster(ctx, in.Target.Cluster)
		return err
	}
	member, err := cloud.Membership(ctx, in.Target.Member)
	o.Memberships = nil
	if member != nil && member.Kind != "gke" {
		o.Memberships = []*Membership{member}
	}
	return err
}

// observeFleet reads the fleet's side, as far as the plan can get.
func (in *Input) observeFleet(ctx context.Context, cloud Reader) error {
	in.Observed.Features, in.Observed.Specs, in.Observed.Bindings = nil, nil, nil
	if in.onHold() {
		return nil
	}
	mem := in.recall()
	goesOn := in.managed() && in.readiness() == nil
	if goesOn {
		if err := in.resolveFleet(ctx, cloud, mem); err != nil {
			return err
		}
		goesOn = in.admission() == nil
	}
	if !in.Target.IsMember() {
		if err := in.observeMemberships(ctx, cloud, mem, goesOn); err != nil {
			return err
		}
	}
	if !goesOn {
		return nil
	}
	// Cached defaults will do for a membership that is new, since its specs are absent.
	member := in.membership()
	isNew := member == nil || mem.UniqueID != member.UniqueID && mem.Claim == member.Name.String()
	if member != nil && member.usable() && in.usesScopes(mem) {
		var err error
		if in.Observed.Bindings, err = cloud.Bindings(ctx, member.Name); err != nil {
			return err
		}
	}
	if !isNew && len(in.Desired.Features) == 0 && len(mem.Unnamed) == 0 {
		return nil
	}
	if err := in.observeFeatures(ctx, cloud, !isNew); err != nil {
		return err
	}
	return in.observeSpecs(ctx, cloud)
}

func (in *Input) resolveFleet(ctx context.Context, cloud Reader, mem *memory) (err error) {
	o := &in.Observed
	ref := in.Desired.Fleet.Project
	switch {
	case ref == policy.OwnFleet, ref == "" && (in.Fleets == nil || in.Target.IsMember()):
		ref = o.Project.ID
	case ref == "":
		// No policy chose a fleet, so the cluster can only stay in the one that it has.
		claim, _ := ParseMembership(mem.Claim)
		ref = cmp.Or(o.Cluster.Membership.Fleet, o.Cluster.FleetProject, claim.Fleet)
	}
	switch {
	case ref == "":
		o.Fleet = Project{}
	case o.Project.Is(ref):
		o.Fleet = o.Project
	default:
		o.Fleet, err = cloud.Project(ctx, ref, false)
		if err != nil && in.Fleets[ref] == nil && (asFault(err).Kind == Denied || asFault(err).Kind == Missing) {
			o.Fleet, err = Project{ID: ref}, nil // the plan says that it is not allowed
		}
	}
	return err
}

// observeMemberships reads, afresh, each membership that could be the cluster's.
func (in *Input) observeMemberships(ctx context.Context, cloud Reader, mem *memory, inFleet bool) error {
	o := &in.Observed
	o.Memberships, o.Taken = nil, nil
	seen := map[MembershipName]bool{{}: true}
	read := func(name MembershipName) error {
		if o.Fleet.Is(name.Fleet) {
			name.Fleet = o.Fleet.ID
		}
		if seen[name] {
			return nil
		}
		seen[name] = true
		m, err := cloud.Membership(ctx, name)
		if m != nil && in.links(m) {
			o.Memberships = append(o.Memberships, m)
			slices.SortFunc(o.Memberships, compareMemberships)
		} else if m != nil {
			o.Taken = append(o.Taken, name)
		}
		return err
	}

	known := slices.Clone(mem.Leftovers)
	if inFleet || in.gone() {
		known = append(known, mem.Claim)
		if in.Last.Membership != nil && in.Last.ClusterID == mem.ClusterID {
			known = append(known, in.Last.Membership.Name)
		}
	}
	if inFleet {
		known = append(known, o.Cluster.Membership.String(), mem.Hint)
	}
	for _, text := range known {
		name, _ := ParseMembership(text)
		if err := read(name); err != nil {
			return err
		}
	}
	member := in.membership()
	if justCreated := member != nil && member.Name.String() == mem.Claim && mem.UniqueID != member.UniqueID; !inFleet || justCreated {
		return nil
	}

	failed := member == nil && mem.Attempts[string(Register)] != nil
	roster, err := cloud.Roster(ctx, o.Fleet.ID, failed)
	if err != nil {
		return err
	}
	for _, m := range roster.byCluster[[2]string{in.Target.Cluster.Location, in.Target.Cluster.Name}] {
		if in.links(m) {
			if err := read(m.Name); err != nil {
				return err
			}
		}
	}
	for _, name := range in.candidateNames() {
		if !seen[name] && roster.Get(name) != nil {
			o.Taken = append(o.Taken, name)
		}
	}
	return nil
}

func (in *Input) links(m *Membership) bool {
	return in.Observed.Project.Is(m.Link.Project) && m.Link.Location == in.Target.Cluster.Location && m.Link.Name == in.Target.Cluster.Name
}

func (in *Input) observeFeatures(ctx context.Context, cloud Reader, fresh bool) (err error) {
	in.Observed.Features, err = cloud.FleetFeatures(ctx, in.Observed.Fleet.ID, fresh)
	in.Observed.featuresFresh = fresh
	return err
}

func (in *Input) observeSpecs(ctx context.Context, cloud Reader) error {
	in.Observed.Specs = nil
	member := in.membership()
	if member == nil || !member.usable() {
		return nil
	}
	mem := in.recall()
	in.meet(mem, member)
	var wanted []feature.Name
	for _, def := range feature.All {
		_, named := in.Desired.Features[def.Name]
		if _, enabled := in.Observed.Features[def.Name]; enabled && (named || in.awaited(def.Name) || slices.Contains(mem.Unnamed, def.Name)) {
			wanted = append(wanted, def.Name)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	specs, err := cloud.MemberFeatures(ctx, member.Name)
	if err != nil {
		return err
	}
	in.Observed.Specs = map[feature.Name]MemberFeature{}
	for _, name := range wanted {
		live := specs[name]
		// Google does not promise that v2 shows what was inherited or written through v1. Only on a
		// membership that we have just made, and not written to, is its "absent" taken on trust.
		untouched := member.ours() && !mem.JoinedAt.IsZero() && mem.Features[name] == nil
		if len(live.Spec) == 0 && !untouched {
			if live, err = cloud.MemberFeatureV1(ctx, member.Name, name); err != nil {
				return err
			}
		}
		in.Observed.Specs[name] = live
	}
	return nil
}
