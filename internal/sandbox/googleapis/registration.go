package googleapis

import (
	"cmp"
	"strings"
)

const linkPath = "endpoint.gkeCluster.resourceLink"

func checkEndpoint(doc object) *apiError {
	for _, kind := range []string{"applianceCluster", "edgeCluster", "multiCloudCluster", "onPremCluster"} {
		if has(doc, "endpoint."+kind) {
			return invalidField("endpoint."+snake(kind), "only GKE clusters on Google Cloud can be registered with this method")
		}
	}
	if link := textAt(doc, linkPath); has(doc, "endpoint.gkeCluster") && !clusterLinkPattern.MatchString(link) {
		return badLink(link, "it must be like //"+gkeService+"/projects/P/locations/L/clusters/N")
	}
	return nil
}

func badLink(link, why string) *apiError {
	return invalidField("endpoint.gke_cluster.resource_link", "failed to validate gke resource path %q: %s", link, why)
}

func checkIssuer(doc object) *apiError {
	switch issuer := textAt(doc, "authority.issuer"); {
	case issuer == "":
	case !strings.HasPrefix(issuer, "https://") || len(issuer) >= 2000:
		return invalidField("authority.issuer", "issuer must start with https:// and be shorter than 2000 characters")
	case has(doc, linkPath) && strings.Contains(issuer, "/zones/"):
		return invalidField("authority.issuer", "issuer for Gke Cluster should use 'locations'")
	}
	return nil
}

// clusterToRegister finds the cluster behind a link. It is nil for no link.
func (s *Server) clusterToRegister(fleet *project, link string) (*cluster, error) {
	parts := clusterLinkPattern.FindStringSubmatch(link)
	if parts == nil {
		return nil, nil
	}
	p := s.projects[parts[1]]
	if err := checkAgent(fleet, p, link); err != nil {
		return nil, err
	}
	c := p.clusters[parts[2]+"/"+parts[3]]
	if c == nil {
		return nil, badLink(link, "the cluster was not found")
	}
	if c.status == "PROVISIONING" || c.status == "STOPPING" || c.status == "ERROR" {
		return nil, fail(codeFailedPrecondition, "The cluster %q cannot be registered while its status is %s.", link, c.status)
	}
	return c, nil
}

// checkRegion keeps a regional membership in its cluster's region. c is nil for no cluster.
func checkRegion(c *cluster, location string) *apiError {
	if c == nil || location == "global" || location == regionOf(c.location) {
		return nil
	}
	return invalidField("parent", "the membership's location %s must be global or the cluster's region", location)
}

func checkAgent(fleet, clusterProject *project, link string) *apiError {
	missing := clusterProject == nil || clusterProject.isShutDown()
	if missing || clusterProject != fleet && clusterProject.NoHubAgentGrant {
		return fail(codePermissionDenied, "hub default service account does not have access to the GKE cluster project for %q", link)
	}
	return nil
}

func (s *Server) checkQuota(fleet *project, location string) *apiError {
	limit, kind := cmp.Or(s.hub.Quota, 50), "Regional"
	if location == "global" {
		limit, kind = cmp.Or(s.hub.Quota, 250), "Global"
	}
	if fleet.memberCount[location] < limit {
		return nil
	}
	e := fail(codeResourceExhausted, "Quota limit '%sPerProjectMemberships' has been exceeded. Limit: %d memberships in location %s.", kind, limit, location)
	return e.with(object{
		"@type":      typePrefix + "google.rpc.QuotaFailure",
		"violations": []any{object{"subject": "project:" + fleet.Number, "description": e.message}},
	})
}

func alreadyRegistered(wanted string, existing *membership) *apiError {
	return fail(codeAlreadyExists, "intend to register the cluster with resource: //%s/%s, but the cluster is already registered with resource: //%[1]s/%[3]s",
		hubService, wanted, existing.name())
}
