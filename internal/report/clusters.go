package report

import (
	"cmp"
	"slices"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/audit"
	"github.com/fleet-enroller/enroller/internal/feature"
)

// standing is a total that a cluster counts in: a state, or one of these two.
type standing string

const (
	unhealthy standing = "Unhealthy"
	held      standing = "Held"
)

// troubleFirst is the order of the totals and of the clusters.
var troubleFirst = []standing{
	standing(enroll.Blocked), unhealthy, held, standing(enroll.Retrying), standing(enroll.Waiting),
	standing(enroll.Planned), standing(enroll.Enrolled), standing(enroll.Skipped), standing(enroll.Removed),
}

// rank is -1 for a state that a later release wrote, which puts it before all that are known to be fine.
func (s standing) rank() int { return slices.Index(troubleFirst, s) }

// standingsOf returns the totals that a record counts in, the gravest first. An unhealthy cluster is never
// counted as Enrolled. It stays in any other total, so that Blocked has every blocked cluster.
func standingsOf(r enroll.Record) []standing {
	own := standing(r.State)
	if r.Reason == enroll.OnHold {
		own = held
	}
	switch {
	case !r.Unhealthy():
		return []standing{own}
	case own == standing(enroll.Enrolled):
		return []standing{unhealthy}
	case own.rank() < unhealthy.rank():
		return []standing{own, unhealthy}
	default:
		return []standing{unhealthy, own}
	}
}

// cluster is a record, with what the page shows beside it.
type cluster struct {
	enroll.Record
	// Name is the short one, which the command line takes too. ID is the record's.
	Name      string     `json:"name"`
	ID        string     `json:"id,omitempty"`
	Fleet     string     `json:"fleet,omitempty"`
	Standings []standing `json:"standings"`
	// Features takes the place of the record's features and inventory, with Absent.
	Features map[feature.Name]audit.ShownFeature `json:"features"`
	Absent   []feature.Name                      `json:"absent,omitempty"`
	// Failing lists the features that make it unhealthy.
	Failing []feature.Name `json:"failing,omitempty"`
	// Fixes has the record's fix, and the one for its health if that is another.
	Fixes      []string `json:"fixes,omitempty"`
	History    []entry  `json:"history,omitempty"`
	HistoryCut bool     `json:"historyCut,omitempty"`
}

// clustersOf returns the fleet's clusters, trouble first. It adds their histories' changes to the table.
func clustersOf(fleet Fleet, changes *changeTable) []cluster {
	clusters := make([]cluster, len(fleet.Records))
	for i, record := range fleet.Records {
		clusters[i] = clusterOf(record)
		if i < len(fleet.Histories) {
			history := fleet.Histories[i]
			leftOut := max(len(history)-fleet.HistoryLimit, 0)
			clusters[i].History = entries(history[leftOut:], changes)
			clusters[i].HistoryCut = leftOut > 0
		}
	}
	slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(a.Standings[0].rank(), b.Standings[0].rank()) })
	return clusters
}

func clusterOf(r enroll.Record) cluster {
	c := cluster{Record: r, Name: r.Cluster}
	c.Features, c.Absent = audit.FeaturesOf(r)
	r = audit.WithInventory(r)
	c.Standings = standingsOf(r)
	c.Failing = failingFeatures(r)
	c.Fixes = fixesOf(r)
	c.Inventory = nil
	c.Fix = "" // it is in Fixes
	c.Memory = ""
	c.RolloutReport = ""
	if target, err := r.Target(); err == nil {
		c.ID = target.RecordID()
		if !target.IsMember() {
			c.Name = target.Cluster.Project + "/" + target.Cluster.Location + "/" + target.Cluster.Name
		}
	}
	if r.Membership != nil {
		if member, err := enroll.ParseMembership(r.Membership.Name); err == nil {
			c.Fleet = member.Fleet
		}
	}
	return c
}

// failingFeatures returns the features that would each make the cluster unhealthy by itself.
func failingFeatures(r enroll.Record) (names []feature.Name) {
	for _, def := range feature.All {
		if r.State != enroll.Removed && r.Features[def.Name].Failing() {
			names = append(names, def.Name)
		}
	}
	return names
}

// fixesOf returns what a person can do. A record has one fix, so that of a hold or a block hides the one for its health.
func fixesOf(r enroll.Record) (fixes []string) {
	if r.Fix != "" {
		fixes = append(fixes, r.Fix)
	}
	if fix := r.HealthFix(); r.Unhealthy() && fix != "" && fix != r.Fix {
		fixes = append(fixes, fix)
	}
	return fixes
}
