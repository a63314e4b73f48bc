package googleapis

import "cmp"

// SetCredentialsProject sets the quota project of the function's calls that name none, as a person's
// credentials do. By default it is a project that has every API on.
func (s *Server) SetCredentialsProject(id string) {
	s.mu.Lock()
	defer s.unlock()
	s.credentialsProject = id
}

// checkQuotaProject checks the project that a call counts against. GKE, Resource Manager and Service
// Usage must be on there, whatever project the call is about. One that the sandbox does not hold has every API on.
func (s *Server) checkQuotaProject(r *request) error {
	if !r.function {
		return nil
	}
	const permission = "serviceusage.services.use"
	service := r.route.service
	if r.quotaProject != "" && s.authorize != nil && !s.authorize(r.quotaProject, permission) {
		return fail(codePermissionDenied, "Caller does not have required permission to use project %s. It takes %s.", r.quotaProject, permission).
			with(errorInfo("USER_PROJECT_DENIED", "googleapis.com", object{"consumer": "projects/" + r.quotaProject, "service": service}))
	}
	p := s.projects[cmp.Or(r.quotaProject, s.credentialsProject)]
	countsThere := service == gkeService || service == resourceService || service == usageService
	if p != nil && countsThere && p.disabled[service] {
		return serviceDisabled(p, service)
	}
	return nil
}
