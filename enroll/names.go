package enroll

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// ClusterName names a GKE cluster. Project is an id or, until it is resolved, a number.
type ClusterName struct{ Project, Location, Name string }

// MembershipName names a membership. Fleet is the fleet's project.
type MembershipName struct{ Fleet, Location, ID string }

// Target is what one record is about: a GKE cluster, or else a member that is not one.
type Target struct {
	Cluster ClusterName
	Member  MembershipName
}

const (
	projectPattern  = `((?:[a-z][a-z0-9.-]{0,62}:)?[a-z0-9][a-z0-9-]{0,62})`
	locationPattern = `([a-z][a-z0-9-]{0,39})`
	namePattern     = `([a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?)`
)

var (
	projectForm  = regexp.MustCompile(`^` + projectPattern + `$`)
	clusterForms = []*regexp.Regexp{
		regexp.MustCompile(`^(?:(?:https:)?//container\.googleapis\.com/(?:v1(?:beta1|alpha1)?/)?|/)?projects/` +
			projectPattern + `/(?:locations|zones)/` + locationPattern + `/clusters/` + namePattern + `$`),
		regexp.MustCompile(`^` + projectPattern + `/` + locationPattern + `/` + namePattern + `$`),
		regexp.MustCompile(`^gke_` + projectPattern + `_` + locationPattern + `_` + namePattern + `$`),
	}
	membershipForm = regexp.MustCompile(`^(?:(?:https:)?//gkehub\.googleapis\.com/(?:v1(?:beta1?|alpha)?/)?)?projects/` +
		projectPattern + `/locations/` + locationPattern + `/memberships/` + namePattern + `$`)
	zoneSuffix = regexp.MustCompile(`^(.*[0-9])-[a-z]$`)
	notInLabel = regexp.MustCompile(`[^a-z0-9]+`)
)

// IsProject reports whether text has the form of a project's id or number.
func IsProject(text string) bool { return projectForm.MatchString(text) }

// ParseCluster reads a resource name, resource link, self link, P/L/N or kubectl context.
func ParseCluster(text string) (ClusterName, error) {
	for _, form := range clusterForms {
		if m := form.FindStringSubmatch(strings.TrimSpace(text)); m != nil {
			return ClusterName{m[1], m[2], m[3]}, nil
		}
	}
	return ClusterName{}, fmt.Errorf("%.200q is not a cluster's name: write PROJECT/LOCATION/NAME or projects/P/locations/L/clusters/N", text)
}

// ParseMembership reads a membership's resource name or link.
func ParseMembership(text string) (MembershipName, error) {
	if m := membershipForm.FindStringSubmatch(strings.TrimSpace(text)); m != nil {
		return MembershipName{m[1], m[2], m[3]}, nil
	}
	return MembershipName{}, fmt.Errorf("%.200q is not a membership's name: write projects/P/locations/L/memberships/M", text)
}

// ParseTarget reads a cluster's or a membership's name.
func ParseTarget(text string) (Target, error) {
	if member, err := ParseMembership(text); err == nil {
		return Target{Member: member}, nil
	}
	cluster, err := ParseCluster(text)
	return Target{Cluster: cluster}, err
}

func (c ClusterName) String() string {
	return "projects/" + c.Project + "/locations/" + c.Location + "/clusters/" + c.Name
}

// Link returns the resource link by which a membership points at the cluster.
func (c ClusterName) Link() string { return "//container.googleapis.com/" + c.String() }

func (c ClusterName) issuer() string { return "https://container.googleapis.com/v1/" + c.String() }

func (c ClusterName) region() string { return zoneSuffix.ReplaceAllString(c.Location, "$1") }

func (m MembershipName) String() string {
	return "projects/" + m.Fleet + "/locations/" + m.Location + "/memberships/" + m.ID
}

// IsZero reports whether m names nothing.
func (m MembershipName) IsZero() bool { return m == MembershipName{} }

// IsMember reports whether the target is a member that is not a GKE cluster.
func (t Target) IsMember() bool { return !t.Member.IsZero() }

// Project returns the project that the target lives in.
func (t Target) Project() string {
	if t.IsMember() {
		return t.Member.Fleet
	}
	return t.Cluster.Project
}

// In returns the target with its project spelt as given.
func (t Target) In(project string) Target {
	if t.IsMember() {
		t.Member.Fleet = project
	} else {
		t.Cluster.Project = project
	}
	return t
}

// RecordID returns the id of the target's record.
func (t Target) RecordID() string {
	if t.IsMember() {
		return "member_" + t.Member.Fleet + "_" + t.Member.Location + "_" + t.Member.ID
	}
	return t.Cluster.Project + "_" + t.Cluster.Location + "_" + t.Cluster.Name
}

func (t Target) String() string {
	if t.IsMember() {
		return t.Member.String()
	}
	return t.Cluster.String()
}

// membershipIDs returns the id to try first, made into a DNS label, and the one to use on a clash.
func membershipIDs(wanted string, cluster ClusterName) [2]string {
	const longest, hashLength = 63, 8
	if wanted == "" {
		wanted = cluster.Name
	}
	id := strings.ToLower(wanted)
	if _, err := ParseMembership("projects/p/locations/l/memberships/" + id); err != nil || strings.TrimSpace(id) != id {
		id = strings.Trim(notInLabel.ReplaceAllString(id, "-"), "-")
	}
	if id == "" {
		id = cluster.Name
	}
	hashed := func(salt string) string {
		stem := strings.TrimRight(id[:min(len(id), longest-hashLength-1)], "-")
		return stem + "-" + feature.Digest(cluster.String(), salt)[:hashLength]
	}
	if len(id) > longest {
		return [2]string{hashed(""), hashed("clash")}
	}
	return [2]string{id, hashed("")}
}
