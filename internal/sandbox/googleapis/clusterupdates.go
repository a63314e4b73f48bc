package googleapis

import (
	"maps"
	"slices"
	"strings"
)

const containerdPath = "nodePoolDefaults.nodeConfigDefaults.containerdConfig"

func (s *Server) updateCluster(r *request) (object, error) {
	c, err := idleCluster(r)
	if err != nil {
		return nil, err
	}
	update := objectAt(r.body, "update")
	if etag := textAt(update, "etag"); etag != "" && etag != c.etag() {
		return nil, fail(codeAborted, "The etag %q does not match the current etag of the cluster.", etag)
	}
	changes := slices.DeleteFunc(slices.Sorted(maps.Keys(update)), func(name string) bool {
		return name == "etag" || name == "desiredNodePoolId"
	})
	if len(changes) == 0 {
		return nil, invalid("Must specify a field to update.")
	}
	if len(changes) > 1 {
		return nil, invalid("Only one field can be updated at a time, but the request has %s.", strings.Join(changes, ", "))
	}
	op := &operation{method: "UpdateCluster", kind: "UPDATE_CLUSTER", duration: s.timing.ClusterUpdate}
	switch name := changes[0]; name {
	case "desiredFleet":
		op.apply, err = s.planFleetChange(c, objectAt(update, name))
	case "desiredMasterVersion":
		var version string
		version, err = resolveVersion(textAt(update, name))
		op.kind, op.apply = "UPGRADE_MASTER", c.setter("currentMasterVersion", version)
	case "desiredContainerdConfig":
		err = joinViolations(checkContainerd(objectAt(update, name)))
		op.apply = c.setter(containerdPath, update[name])
	case "desiredWorkloadIdentityConfig":
		op.apply = func() *apiError {
			c.doc = with(c.doc, "workloadIdentityConfig", update[name])
			if m := c.membership; m != nil && m.managedByGKE {
				m.doc = m.fillIn(with(m.doc, "authority", c.authority()))
			}
			return nil
		}
	default:
		// Most other updates replace the cluster's field of the same name.
		rest := strings.TrimPrefix(name, "desired")
		target := strings.ToLower(rest[:1]) + rest[1:]
		if messages()["gke.Cluster"][target].kind != messages()["gke.ClusterUpdate"][name].kind {
			return nil, fail(codeUnimplemented, "The sandbox does not implement the cluster update %s.", name)
		}
		op.apply = c.setter(target, update[name])
	}
	if err != nil {
		return nil, err
	}
	return s.runOnCluster(r, c, "RECONCILING", op)
}

func (c *cluster) setter(path string, v any) func() *apiError {
	return func() *apiError {
		c.doc = with(c.doc, path, v)
		return nil
	}
}

func (s *Server) setClusterLabels(r *request) (object, error) {
	c, err := idleCluster(r)
	if err != nil {
		return nil, err
	}
	if sent := textAt(r.body, "labelFingerprint"); sent != "" && sent != c.labelFingerprint() {
		return nil, fail(codeFailedPrecondition, "Labels could not be set due to fingerprint mismatch.")
	}
	labels := objectAt(r.body, "resourceLabels")
	if err := checkLabels("resource_labels", labels); err != nil {
		return nil, err
	}
	return s.runOnCluster(r, c, "RECONCILING", &operation{
		method: "SetLabels", kind: "UPDATE_CLUSTER", duration: s.timing.ClusterUpdate, apply: c.setter("resourceLabels", labels),
	})
}

func checkContainerd(config object) *apiError {
	const name = "containerd_config.private_registry_access_config"
	entries := listAt(config, "privateRegistryAccessConfig.certificateAuthorityDomainConfig")
	if len(entries) > 0 && !has(config, "privateRegistryAccessConfig.enabled") {
		return invalidField(name, "no other field can be set when enabled is false")
	}
	if len(entries) > 5 {
		return invalidField(name, "at most 5 certificate authorities can be configured")
	}
	for _, v := range entries {
		entry, _ := v.(object)
		for _, v := range listAt(entry, "fqdns") {
			if fqdn, _ := v.(string); strings.Contains(fqdn, "*") {
				return invalidField(name, "the FQDN %q cannot have a wildcard", fqdn)
			}
		}
		if uri := textAt(entry, "gcpSecretManagerCertificateConfig.secretUri"); strings.Contains(uri, "/locations/") {
			return invalidField(name, "the secret %q must be global", uri)
		}
	}
	return nil
}

// planFleetChange checks an update of cluster.fleet. No project unregisters.
func (s *Server) planFleetChange(c *cluster, desired object) (func() *apiError, error) {
	fleet := textAt(desired, "project")
	switch {
	case fleet == "":
		return func() *apiError { s.unregisterThroughGKE(c); return nil }, nil
	case c.membership == nil:
		if err := s.checkFleetFor(c, fleet); err != nil {
			return nil, err
		}
	case c.membership.fleet != s.projects[fleet]:
		return nil, invalid("The fleet project of a cluster cannot be changed once set. Unregister the cluster from %q first.", c.fleetProject)
	}
	return func() *apiError {
		c.setLightweight(textAt(desired, "membershipType") == lightweightType)
		return s.registerThroughGKE(c, fleet, false)
	}, nil
}

// checkFleetFor tells whether GKE can register the cluster in a fleet.
func (s *Server) checkFleetFor(c *cluster, name string) *apiError {
	fleet := s.projects[name]
	switch {
	case fleet == nil:
		return denied(hubService, "gkehub.memberships.create", "projects/"+name)
	case fleet.disabled[hubService] && !s.instant:
		return serviceDisabled(fleet, hubService)
	}
	if err := checkAgent(fleet, c.project, "//"+gkeService+"/"+c.path()); err != nil {
		return err
	}
	return s.checkQuota(fleet, regionOf(c.location))
}

// authority is what a membership holds for the cluster's Workload Identity, or nil.
func (c *cluster) authority() object {
	if !has(c.doc, "workloadIdentityConfig.workloadPool") {
		return nil
	}
	return object{"issuer": "https://" + gkeService + "/v1/" + c.path()}
}

// registerThroughGKE makes the regional membership that cluster.fleet asks for.
func (s *Server) registerThroughGKE(c *cluster, fleetName string, atCreation bool) *apiError {
	fleet, region, id := s.projects[fleetName], regionOf(c.location), c.name
	if c.membership != nil && c.membership.fleet == fleet {
		return nil
	}
	if c.membership != nil {
		return alreadyRegistered(fleet.path(region)+"/memberships/"+id, c.membership)
	}
	if err := s.checkFleetFor(c, fleetName); err != nil {
		return err
	}
	if fleet.memberships[region+"/"+id] != nil {
		id += "-" + c.id[:8]
	}
	m := s.addMembership(fleet, region, id, c, sparse(object{
		"endpoint":  object{"gkeCluster": object{"resourceLink": "//" + gkeService + "/" + c.path()}},
		"authority": c.authority(),
	}))
	m.managedByGKE, c.membership, c.fleetProject = true, m, fleetName
	s.admitMember(m, atCreation)
	s.auditByGoogle("CreateMembership", m)
	return nil
}

func (s *Server) unregisterThroughGKE(c *cluster) {
	if m := c.membership; m != nil {
		s.removeMembership(m)
		s.auditByGoogle("DeleteMembership", m)
	}
}
