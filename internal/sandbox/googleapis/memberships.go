package googleapis

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

const lateInheritance = 30 * time.Second

type membership struct {
	fleet        *project
	location, id string
	cluster      *cluster // the one it was made for, even if deleted; nil outside GKE
	managedByGKE bool     // made through cluster.fleet, and so deleted with the cluster
	doc          object
	created      time.Time
	state        string
	slots        map[string]*slot // by feature
	bindings     map[string]object
}

func (m *membership) key() string  { return m.location + "/" + m.id }
func (m *membership) name() string { return m.fleet.path(m.location) + "/memberships/" + m.id }
func (m *membership) exists() bool { return m.fleet.memberships[m.key()] == m }

// specKey is the member's key in a v1 Feature, which has the project's number.
func (m *membership) specKey() string {
	return "projects/" + m.fleet.Number + "/locations/" + m.location + "/memberships/" + m.id
}

// clusterMissing goes by the link, so a later cluster of the same name hides
// the loss, and only the creation times show it. Where those would not show it
// either, the flag stays set.
func (m *membership) clusterMissing() bool {
	if m.cluster == nil {
		return false
	}
	now := m.cluster.project.clusters[m.cluster.key()]
	return now == nil || now != m.cluster && !now.created.After(m.created)
}

func (m *membership) render(version string) object {
	out := with(m.doc, "state", object{"code": m.state})
	if m.isLightweight() {
		out = with(out, "membershipType", lightweightType)
	}
	if m.clusterMissing() {
		out = with(out, "endpoint.gkeCluster.clusterMissing", true)
	}
	if version == "v1beta1" {
		return knownTo("v1beta1.Membership", out)
	}
	return knownTo("v1.Membership", out)
}

// fillIn adds what Hub derives from the issuer.
func (m *membership) fillIn(doc object) object {
	issuer := textAt(doc, "authority.issuer")
	if issuer == "" || m.isLightweight() {
		return with(doc, "authority", nil)
	}
	return with(doc, "authority", overlay(objectAt(doc, "authority"), object{
		"identityProvider": issuer, "workloadIdentityPool": m.fleet.ID + ".svc.id.goog",
	}))
}

// addMembership stores a membership as CREATING.
func (s *Server) addMembership(fleet *project, location, id string, c *cluster, doc object) *membership {
	m := &membership{
		fleet: fleet, location: location, id: id, cluster: c, created: s.clock.Now(), state: "CREATING",
		slots: map[string]*slot{}, bindings: map[string]object{},
	}
	m.doc = m.fillIn(overlay(doc, object{"name": m.name(), "uniqueId": s.newUUID(), "createTime": s.now(), "updateTime": s.now()}))
	fleet.memberships[m.key()] = m
	fleet.memberCount[location]++
	return m
}

// admitMember makes a membership READY and gives it the defaults that it is due.
func (s *Server) admitMember(m *membership, atCreation bool) {
	m.state = "READY"
	if m.fleet.fleet == nil {
		m.fleet.fleet = object{
			"name": m.fleet.path("global") + "/fleets/default", "uid": s.newUUID(),
			"state": object{"code": "READY"}, "createTime": s.now(), "updateTime": s.now(),
		}
	}
	switch {
	case atCreation || s.hub.Inherit == "atOnce":
		s.inheritDefaults(m)
	case s.hub.Inherit == "late":
		s.after(lateInheritance, func() { s.inheritDefaults(m) })
	}
}

// removeMembership deletes the membership, and with it its specs and bindings.
func (s *Server) removeMembership(m *membership) {
	if !m.exists() {
		return
	}
	for feature := range m.slots {
		s.write(m, feature, nil, ByHub)
	}
	delete(m.fleet.memberships, m.key())
	m.fleet.memberCount[m.location]--
	if c := m.cluster; c != nil && c.membership == m {
		c.membership, c.fleetProject, c.lightweight = nil, "", false
		c.revision++
	}
}

// JoinMember registers a Google Distributed Cloud cluster, as its own API would.
func (s *Server) JoinMember(project, location, name string, labels map[string]string) error {
	s.mu.Lock()
	defer s.unlock()
	fleet := s.projects[project]
	if fleet == nil {
		return fmt.Errorf("there is no project %q: add it to the sandbox's projects", project)
	}
	var labelled object
	for key, value := range labels {
		labelled = overlay(labelled, nil)
		labelled[key] = value
	}
	if err := joinViolations(checkHubLocation(location), checkHubID("name", name), checkLabels("labels", labelled), s.checkQuota(fleet, location)); err != nil {
		return err
	}
	if m := fleet.memberships[location+"/"+name]; m != nil {
		return alreadyExists(m.name())
	}
	m := s.addMembership(fleet, location, name, nil, sparse(object{
		"labels":   labelled,
		"endpoint": object{"edgeCluster": object{"resourceLink": "//edgecontainer.googleapis.com/" + fleet.path(location) + "/clusters/" + name}},
	}))
	s.admitMember(m, false)
	s.auditByGoogle("CreateMembership", m)
	return nil
}

func findMembership(r *request) (*membership, error) {
	if m := r.project.memberships[r.ids["locations"]+"/"+r.ids["memberships"]]; m != nil {
		return m, nil
	}
	return nil, notFound(r.project.path(r.ids["locations"]) + "/memberships/" + r.ids["memberships"])
}

func (s *Server) getMembership(r *request) (object, error) {
	m, err := findMembership(r)
	if err != nil {
		return nil, err
	}
	return m.render(r.version), nil
}

// listMemberships ignores a filter, since what Hub can filter on is not known.
func (s *Server) listMemberships(r *request) (object, error) {
	members := maps.Clone(r.project.memberships)
	render := func(m *membership) object { return m.render(r.version) }
	if location := r.ids["locations"]; location != "-" {
		maps.DeleteFunc(members, func(_ string, m *membership) bool { return m.location != location })
		return page(r, "resources", 0, members, render)
	}
	maps.DeleteFunc(members, func(_ string, m *membership) bool { return slices.Contains(s.unreachableFor(r), m.location) })
	list, err := page(r, "resources", 0, members, render)
	return s.withUnreachable(r, list), err
}

func (s *Server) createMembership(r *request) (object, error) {
	fleet, location, id := r.project, r.ids["locations"], r.param("membershipId")
	if err := checkHubLocation(location); err != nil {
		return nil, err
	}
	if err := joinViolations(checkHubID("membership_id", id), checkEndpoint(r.body), checkIssuer(r.body), checkLabels("labels", objectAt(r.body, "labels"))); err != nil {
		return nil, err
	}
	if m := fleet.memberships[location+"/"+id]; m != nil {
		return nil, alreadyExists(m.name())
	}
	c, err := s.clusterToRegister(fleet, textAt(r.body, linkPath))
	if err != nil {
		return nil, err
	}
	if err := checkRegion(c, location); err != nil {
		return nil, err
	}
	if err := s.checkQuota(fleet, location); err != nil {
		return nil, err
	}
	m := s.addMembership(fleet, location, id, c, r.body)
	op := m.operation(s, r, "CreateMembership", "create")
	op.apply = func() *apiError {
		if c != nil && c.membership != nil {
			return alreadyRegistered(m.name(), c.membership)
		}
		if c != nil {
			c.membership, c.fleetProject = m, fleet.Number
			c.revision++
		}
		s.admitMember(m, false)
		return nil
	}
	op.settle = func(applied bool) {
		if m.state = "READY"; !applied {
			s.removeMembership(m)
		}
	}
	return s.start(r, op)
}

// operation prepares an operation whose response is the membership.
func (m *membership) operation(s *Server, r *request, method, verb string) *operation {
	version := r.version
	return &operation{
		method: method, kind: verb, target: m.name(), duration: s.timing.Membership,
		resultType: "Membership", result: func(selection) object { return m.render(version) },
		settle: func(bool) { m.state = "READY" },
	}
}

func idleMembership(r *request) (*membership, error) {
	m, err := findMembership(r)
	if err == nil && m.state != "READY" {
		return nil, cannotQueue()
	}
	return m, err
}

func (s *Server) updateMembership(r *request) (object, error) {
	m, err := idleMembership(r)
	if err != nil {
		return nil, err
	}
	paths, err := r.updateMask("authority", "description", "endpoint", "externalId", "infrastructureType", "labels", "monitoringConfig")
	if err != nil {
		return nil, err
	}
	next := patch(m.doc, r.body, paths)
	if was, is := textAt(m.doc, "authority.issuer"), textAt(next, "authority.issuer"); was != "" && is != "" && was != is {
		return nil, invalidField("authority.issuer", "issuer cannot be directly modified; it must be cleared before using a new issuer")
	}
	if textAt(m.doc, linkPath) != textAt(next, linkPath) {
		return nil, invalidField("endpoint.gke_cluster.resource_link", "the field is immutable")
	}
	if err := joinViolations(checkIssuer(next), checkLabels("labels", objectAt(next, "labels"))); err != nil {
		return nil, err
	}
	m.state = "UPDATING"
	op := m.operation(s, r, "UpdateMembership", "update")
	op.apply = func() *apiError {
		if !m.exists() {
			return notFound(m.name())
		}
		m.doc = m.fillIn(with(next, "updateTime", s.now()))
		return nil
	}
	return s.start(r, op)
}

func (s *Server) deleteMembership(r *request) (object, error) {
	m, err := idleMembership(r)
	if err != nil {
		return nil, err
	}
	if len(m.bindings) > 0 && !r.flag("force") {
		return nil, fail(codeFailedPrecondition, "Resource '%s' has nested resources. If the API supports cascading delete, set 'force' to true to delete it and its nested resources.", m.name())
	}
	m.state = "DELETING"
	op := m.operation(s, r, "DeleteMembership", "delete")
	op.result, op.apply = nil, func() *apiError { s.removeMembership(m); return nil }
	return s.start(r, op)
}
