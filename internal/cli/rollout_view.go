package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/revision"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
)

// This file shows a rollout, in the same way for rollout status, plan and explain.

// mostNamed is how many clusters or fields a line of text names. JSON has them all.
const mostNamed = 3

// namedRollout is one policy's rollout. Its counts are of all clusters, and its lists of those that the command is about.
type namedRollout struct {
	Policy            string             `json:"policy"`
	State             rollout.Phase      `json:"state"`
	Revision          int64              `json:"revision"`
	CompletedRevision int64              `json:"completedRevision"`
	Wave              int                `json:"wave"`
	Reached           int                `json:"reached"`
	Total             int                `json:"total"`
	Message           string             `json:"message"`
	Failures          []store.Failure    `json:"failures"`
	WaitingFor        rollout.WaitingFor `json:"waitingFor,omitempty"`
	NotReached        int                `json:"notReached"`
	Delayed           int                `json:"delayed,omitempty"`
	Sequence          int64              `json:"sequence"`
	Stage             string             `json:"stage,omitempty"`
	// Approvals are those of this rollout.
	Approvals []store.Approval `json:"approvals,omitempty"`

	Waiting []clusterGroup `json:"waiting"`
	Watched []clusterGroup `json:"watched"`
	Lacking []clusterGroup `json:"lacking"`
	// Rollback holds the clusters that onFailure: rollback has restored, or has not.
	Rollback []clusterGroup `json:"rollback,omitempty"`
}

// clusterGroup is the clusters that stand alike in a rollout.
type clusterGroup struct {
	Changes []shownChange `json:"changes,omitempty"`
	// InStage is set for clusters that wait or are watched, if the policy has stages.
	InStage string `json:"inStage,omitempty"`
	// Progress is set for clusters that are watched, and Reason for those that lack the revision.
	Progress rollout.Progress `json:"stage,omitempty"`
	Reason   string           `json:"reason,omitempty"`
	// Outcome is set for the clusters of a rollback.
	Outcome  rollout.RestoreOutcome `json:"outcome,omitempty"`
	Clusters []string               `json:"clusters"`
}

// shownChange is a change without its value, of which the rollouts keep only a digest.
type shownChange struct {
	Field       string `json:"field"`
	Dropped     bool   `json:"dropped,omitempty"`
	FromDefault bool   `json:"fromDefault,omitempty"`
}

func describeRollout(id string, status store.PolicyStatus, overview rollout.Overview) namedRollout {
	r := status.Rollout
	return namedRollout{
		Policy:            id,
		State:             r.State,
		Revision:          status.LiveRevision,
		CompletedRevision: r.Completed.Revision,
		Wave:              r.Wave,
		Reached:           r.Reached,
		Total:             r.Total,
		Message:           r.Message,
		Failures:          append([]store.Failure{}, r.Failures...),
		WaitingFor:        r.WaitingFor,
		NotReached:        r.NotReached,
		Delayed:           r.Delayed,
		Sequence:          r.Sequence,
		Stage:             r.Stage,
		Approvals:         slices.DeleteFunc(slices.Clone(r.Approvals), func(a store.Approval) bool { return a.Rollout != r.Sequence }),
		Waiting:           waitingGroups(id, overview.Waiting),
		Watched:           watchedGroups(id, overview.Watched),
		Lacking:           lackingGroups(id, overview.Lacking),
		Rollback:          rollbackGroups(id, overview.Restoring),
	}
}

// rolloutsIn returns the rollouts in which a cluster of the overview waits or is watched.
func rolloutsIn(catalog *revision.Catalog, overview rollout.Overview) []namedRollout {
	found := []namedRollout{}
	for _, e := range catalog.Entries() {
		if r := describeRollout(e.ID, e.Status, overview); len(r.Waiting)+len(r.Watched)+len(r.Rollback) > 0 {
			found = append(found, r)
		}
	}
	return found
}

// waitingGroups lists each cluster once, with all of the policy's changes that it waits for.
func waitingGroups(id string, waiting []rollout.Waiting) []clusterGroup {
	byCluster := map[string]rollout.Changes{}
	stages := map[string]string{}
	for _, w := range waiting {
		if changes := w.Changes.From(id); len(changes) > 0 {
			byCluster[w.Cluster.Name] = append(byCluster[w.Cluster.Name], changes...)
			stages[w.Cluster.Name] = w.Stages[id].Stage
		}
	}
	groups := grouping{}
	for name, changes := range byCluster {
		groups.add(clusterGroup{Changes: shownChanges(changes), InStage: stages[name]}, name)
	}
	return groups.largestFirst()
}

func watchedGroups(id string, places []rollout.Place) []clusterGroup {
	groups := grouping{}
	for _, p := range places {
		if changes := p.Changes.From(id); len(changes) > 0 {
			groups.add(clusterGroup{Changes: shownChanges(changes), InStage: p.Stages[id].Stage, Progress: p.Progress}, p.Cluster.Name)
		}
	}
	return groups.largestFirst()
}

func lackingGroups(id string, lacks []rollout.Lack) []clusterGroup {
	groups := grouping{}
	for _, lack := range lacks {
		if lack.Policy == id {
			groups.add(clusterGroup{Reason: lack.Reason}, lack.Cluster.Name)
		}
	}
	return groups.largestFirst()
}

func shownChanges(changes rollout.Changes) []shownChange {
	var shown []shownChange
	for _, c := range changes {
		change := shownChange{Field: feature.Path(c.Field).String(), Dropped: c.Value == rollout.Dropped, FromDefault: c.FromDefault}
		if !slices.Contains(shown, change) {
			shown = append(shown, change)
		}
	}
	slices.SortStableFunc(shown, func(a, b shownChange) int { return strings.Compare(a.Field, b.Field) })
	return shown
}

// grouping collects clusters by what they have in common.
type grouping map[string]clusterGroup

// add puts a cluster in the group that is like this one, which has no clusters.
func (g grouping) add(like clusterGroup, cluster string) {
	key := fmt.Sprint(like)
	like.Clusters = g[key].Clusters
	like.Clusters = append(like.Clusters, cluster)
	g[key] = like
}

func (g grouping) largestFirst() []clusterGroup {
	groups := []clusterGroup{}
	for _, key := range slices.Sorted(maps.Keys(g)) {
		group := g[key]
		slices.Sort(group.Clusters)
		group.Clusters = slices.Compact(group.Clusters)
		groups = append(groups, group)
	}
	slices.SortStableFunc(groups, func(a, b clusterGroup) int { return len(b.Clusters) - len(a.Clusters) })
	return groups
}

var progressWords = map[rollout.Progress]string{
	rollout.Given:   "about to be written",
	rollout.Written: "written, and not yet seen healthy",
	rollout.Healthy: "healthy, and not yet through the soak",
	rollout.Silent:  "written, and silent since",
}

var waitWords = map[rollout.WaitingFor]string{
	rollout.ForHealth:   "for the watched clusters to be healthy",
	rollout.ForSoak:     "for the soak to end",
	rollout.ForApproval: "for an approval",
	rollout.ForWindow:   "for the window to open",
	rollout.ForPolicy:   "for a scan, an edit or another policy's rollout",
}

// waitsFor says what some of the rollout's waiting clusters wait for.
func (r namedRollout) waitsFor(g clusterGroup) string {
	switch {
	case r.State == rollout.Halted:
		return "for the halt to end"
	case r.State == rollout.Paused:
		return "for the rollout to be resumed"
	case g.InStage != r.Stage:
		return "for the stages before it"
	case r.WaitingFor == rollout.ForHealth && r.Wave == 0:
		return "for proof from an earlier stage"
	default:
		return cmp.Or(waitWords[r.WaitingFor], "for a place")
	}
}

// printWithMessage is for commands that have no table of rollouts.
func (r namedRollout) printWithMessage(w io.Writer) {
	printWrapped(w, "Rollout of "+printable(r.Policy)+": ", fmt.Sprintf("%s. %s", r.State, r.Message))
	r.printClusters(w)
}

// printClusters says who waits, who is watched and who has not been reached.
func (r namedRollout) printClusters(w io.Writer) {
	printGroups(w, "Waiting", r.Waiting, r.waitsFor)
	printGroups(w, "Watched", r.Watched, func(g clusterGroup) string { return progressWords[g.Progress] })
	printGroups(w, "Not reached", r.Lacking, func(g clusterGroup) string { return g.Reason })
	printGroups(w, "Rollback", r.Rollback, rollbackWords)
}

func (r namedRollout) printApprovals(w io.Writer) {
	for _, a := range r.Approvals {
		printWrapped(w, fmt.Sprintf("  %-13s", "Approved"), describeApproval(a))
	}
}

func describeApproval(a store.Approval) string {
	text := fmt.Sprintf("stage %s of rollout %d, by %s at %s", a.Stage, a.Rollout, cmp.Or(a.By, unknownPerson), stamp(a.At))
	if !a.WithdrawnAt.IsZero() {
		text += ", and withdrawn at " + stamp(a.WithdrawnAt)
	}
	return text
}

func printGroups(w io.Writer, label string, groups []clusterGroup, remark func(clusterGroup) string) {
	const mostGroups = 5
	line := func(label, text string) { printWrapped(w, fmt.Sprintf("  %-13s", label), text) }
	for _, g := range groups[:min(len(groups), mostGroups)] {
		clusters := countOf(len(g.Clusters), "cluster")
		if g.InStage != "" {
			clusters += " in stage " + g.InStage
		}
		line(label, fmt.Sprintf("%s, %s: %s", clusters, remark(g), aFew(g.Clusters, displayName)))
		if len(g.Changes) > 0 {
			line("", "with "+aFew(g.Changes, shownChange.String))
		}
	}
	if more := len(groups) - mostGroups; more > 0 {
		line(label, countOf(more, "smaller group")+" too: see --output json")
	}
}

func (c shownChange) String() string {
	switch {
	case c.Dropped:
		return c.Field + " (dropped)"
	case c.FromDefault:
		return c.Field + " (fleet default)"
	default:
		return c.Field
	}
}

// aFew names the first items, and counts the rest.
func aFew[T any](items []T, name func(T) string) string {
	var names []string
	for _, item := range items[:min(len(items), mostNamed)] {
		names = append(names, name(item))
	}
	if more := len(items) - mostNamed; more > 0 {
		return fmt.Sprintf("%s and %d more", joined(names), more)
	}
	return joined(names)
}
