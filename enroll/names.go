package enroll

import (
	"fmt"
	"regexp"
	"strings"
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
)

// IsProject reports whether text has the form of a project's id or number.
func IsProject(text string) bool { return projectForm.MatchString(text) }

// ParseCluster reads a resource name, resource link, self link, P/L/N or kubectl context.
func ParseCluster(text string) (ClusterName, error) {
	for _, form := range clusterForms {
		if m := form.FindStringSubmatch(strings.TrimSpace(text)); m != nil {
			return ClusterName{Project: m[1], Location: m[2], Name: m[3]}, nil
		}
	}
	return ClusterName{}, fmt.Errorf("%.200q is not a cluster's name: write PROJECT/LOCATION/NAME or projects/P/locations/L/clusters/N", text)
}

// ParseMembership reads a membership's resource name or link.
func ParseMembership(text string) (MembershipName, error) {
	if m := membershipForm.FindStringSubmatch(strings.TrimSpace(text)); m != nil {
		return MembershipName{Fleet: m[1], Location: m[2], ID: m[3]}, nil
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

// issuer returns the address by which fleet Workload Identity knows the cluster.
func (c ClusterName) issuer() string { return "https://container.googleapis.com/v1/" + c.String() }

func (m MembershipName) String() string {
	return "projects/" + m.Fleet + "/locations/" + m.Location + "/memberships/" + m.ID
}

// gcloudArgs spells the cluster as gcloud's commands take it.
func (c ClusterName) gcloudArgs() string {
	return c.Name + " --location " + c.Location + " --project " + c.Project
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
