package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// Entrant describes a cluster for the queue, given its record as things are and its plan under the
// live revision. It reports whether the cluster belongs in the queue.
func (g *Gate) Entrant(c enroll.Candidate, now enroll.Record, after enroll.Result) (store.Entrant, bool) {
	e := store.Entrant{Cluster: now.Cluster, ID: now.ClusterID[:min(len(now.ClusterID), 8)], Carrier: g.Carries(c) && c.Rollouts[g.policy] != g.rollout.Sequence}
	canaries := Settings(g.rollout).Canaries
	e.Canary = len(canaries) > 0
	for key, value := range canaries {
		e.Canary = e.Canary && c.Subject.Labels[key] == value
	}
	failing := now.State == enroll.Blocked
	for _, f := range now.Features {
		failing = failing || f.Health == feature.Error || f.Health == feature.Pending && f.HealthOverdue
		e.Settling = e.Settling || f.Health == feature.Pending
		e.Warned = e.Warned || f.Health == feature.Warning
	}
	// What ails a carrier is put down to the unfinished revision, so it has to recover before the waves go on.
	e.Excused = now.Reason == enroll.OnHold || !e.Carrier && (failing || after.Record.State == enroll.Blocked)
	if g.IsNew(c) && !e.Carrier {
		return e, false
	}
	unproven := e.Carrier && len(after.Record.Policies) > 0 && (failing || e.Settling || slices.Contains(g.rollout.Suspects, now.Cluster))
	return e, len(after.Steps) > 0 || unproven
}

func recordID(e store.Entrant) string {
	target, _ := enroll.ParseTarget(e.Cluster) // it was written from a target
	return target.RecordID()
}

// order puts carriers first, then canaries, and last the clusters that can prove nothing.
// Within each kind the order depends only on the clusters' names.
func order(entrants []store.Entrant) {
	keys := make(map[string]string, len(entrants))
	for _, e := range entrants {
		rank := slices.Index([]bool{e.Carrier, e.Canary && !e.Excused, !e.Settling && !e.Excused, !e.Excused, true}, true)
		keys[e.Cluster] = fmt.Sprint(rank, ticket(recordID(e)))
	}
	slices.SortFunc(entrants, func(a, b store.Entrant) int { return cmp.Compare(keys[a.Cluster], keys[b.Cluster]) })
}

// nextSize returns how many clusters have the revision once the next wave has opened.
func nextSize(r store.Rollout, waves []policy.Wave, queue []store.Entrant) int {
	carriers := 0
	for carriers < len(queue) && queue[carriers].Carrier {
		carriers++
	}
	if r.Rollback && !r.Remedy {
		return len(queue) // every cluster has the revision that is rolled back from
	}
	if r.Remedy && r.Reached < carriers {
		return carriers
	}
	size := len(queue)
	for _, wave := range waves {
		if n := max(wave.Count, int(math.Ceil(wave.Percent*float64(len(queue))/100))); n > r.Reached {
			size = min(size, n)
		}
	}
	if r.Reached < carriers {
		return min(size, carriers) // nobody new gets it until all who have an unfinished revision are well
	}
	return size
}

// standing is what one cluster shows about a rollout.
type standing int

const (
	silent standing = iota // it can show nothing
	unreached
	underway
	proven
	failed
)

// patience is how long a wave waits for a cluster that Google's errors keep from its write.
const patience = time.Hour

func stand(e store.Entrant, record enroll.Record, reached bool, waited time.Duration) (standing, string) {
	switch {
	case record.State == enroll.Removed || record.Reason == enroll.OnHold || record.ClusterID != "" && !strings.HasPrefix(record.ClusterID, e.ID):
		return silent, ""
	case !reached && (waited > patience || record.State == enroll.Blocked && waited > 5*time.Minute):
		return silent, ""
	case !reached:
		return unreached, ""
	case e.Excused:
		return silent, ""
	}
	result, lost := proven, false
	for _, name := range slices.Sorted(maps.Keys(record.Features)) {
		f := record.Features[name]
		lost = lost || f.Reason == enroll.NotEffective
		unwell := f.Health == feature.Pending || f.Health == feature.Warning && !e.Warned
		switch {
		case f.Reason == enroll.SpecRejected:
			return failed, f.Message
		case f.Health == feature.Error && f.Outcome != enroll.Conflict:
			return failed, fmt.Sprintf("%s is in error: %s", name, f.HealthMessage)
		case unwell && f.HealthOverdue:
			return failed, fmt.Sprintf("%s is still %s after %.0f minutes. %s", name, f.Health, enroll.HealthDeadline.Minutes(), f.HealthMessage)
		case unwell && f.Outcome != enroll.Pending:
			result = underway
		}
	}
	moving := record.Lease != nil || record.State == enroll.Retrying ||
		record.Reason == enroll.OperationPending || record.Reason == enroll.FeatureOrder || record.Reason == enroll.ClusterNotReady || record.Reason == enroll.RolloutPending
	switch {
	// A feature write that is lost is another tool's doing. Re-creating nodes for nothing is the revision's.
	case record.Reason == enroll.SpecRejected || record.Reason == enroll.NotEffective && !lost:
		return failed, record.Message
	case result == underway, moving && waited <= patience:
		return underway, ""
	case moving || record.State == enroll.Blocked || record.State == enroll.Waiting:
		// A missing grant or a full fleet says nothing about the revision.
		return silent, ""
	}
	return proven, ""
}
