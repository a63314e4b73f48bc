package googleapis

import "regexp"

var scopeNamePattern = regexp.MustCompile(`^projects/([^/]+)/locations/global/scopes/([^/]+)$`)

func (s *Server) getFleet(r *request) (object, error) {
	if r.project.fleet == nil || r.ids["locations"] != "global" || r.ids["fleets"] != "default" {
		return nil, notFound(r.name)
	}
	return r.project.fleet, nil
}

// createIn starts an operation that adds the request's body to a collection of
// scopes or bindings. Neither has a requestId, so a repeat is a conflict.
func (s *Server) createIn(r *request, collection map[string]object, parent, id, kind string) (object, error) {
	name := parent + "/" + id
	if err := joinViolations(checkHubID("id", id), checkLabels("labels", objectAt(r.body, "labels"))); err != nil {
		return nil, err
	}
	if collection[id] != nil {
		return nil, alreadyExists(name)
	}
	ready := overlay(r.body, object{"name": name, "uid": s.newUUID(), "createTime": s.now(), "updateTime": s.now(), "state": object{"code": "READY"}})
	collection[id] = with(ready, "state.code", "CREATING")
	return s.start(r, &operation{
		method: "Create" + kind, kind: "create", target: name, duration: s.timing.Feature,
		apply: func() *apiError { collection[id] = ready; return nil },
		settle: func(applied bool) {
			if !applied {
				delete(collection, id)
			}
		},
		resultType: kind, result: func(selection) object { return ready },
	})
}

func (s *Server) deleteFrom(r *request, collection map[string]object, id, kind string) (object, error) {
	ready := collection[id]
	if ready == nil {
		return nil, notFound(r.name)
	}
	if textAt(ready, "state.code") != "READY" {
		return nil, cannotQueue()
	}
	collection[id] = with(ready, "state.code", "DELETING")
	return s.start(r, &operation{
		method: "Delete" + kind, kind: "delete", target: textAt(ready, "name"), duration: s.timing.Feature,
		apply: func() *apiError { delete(collection, id); return nil },
		settle: func(applied bool) {
			if !applied {
				collection[id] = ready
			}
		},
	})
}

// scopesAt returns the scopes in the request's location. All are global.
func scopesAt(r *request) map[string]object {
	if r.ids["locations"] != "global" {
		return nil
	}
	return r.project.scopes
}

func (s *Server) createScope(r *request) (object, error) {
	if scopesAt(r) == nil {
		return nil, invalidField("parent", "scopes are only supported in the global location")
	}
	return s.createIn(r, r.project.scopes, r.project.path("global")+"/scopes", r.param("scopeId"), "Scope")
}

func (s *Server) getScope(r *request) (object, error) {
	if scope := scopesAt(r)[r.ids["scopes"]]; scope != nil {
		return scope, nil
	}
	return nil, notFound(r.name)
}

func (s *Server) listScopes(r *request) (object, error) {
	return page(r, "scopes", 0, scopesAt(r), asIs)
}

func (s *Server) deleteScope(r *request) (object, error) {
	for _, m := range inKeyOrder(r.project.memberships) {
		if m.boundTo(r.ids["scopes"]) {
			return nil, fail(codeFailedPrecondition, "The scope %s is still bound to %s.", r.name, m.name())
		}
	}
	return s.deleteFrom(r, scopesAt(r), r.ids["scopes"], "Scope")
}

func (m *membership) boundTo(scopeID string) bool {
	for _, binding := range m.bindings {
		if lastSegment(textAt(binding, "scope")) == scopeID {
			return true
		}
	}
	return false
}

func (s *Server) createBinding(r *request) (object, error) {
	m, err := findMembership(r)
	if err != nil {
		return nil, err
	}
	scope := textAt(r.body, "scope")
	parts := scopeNamePattern.FindStringSubmatch(scope)
	if parts == nil || s.projects[parts[1]] != r.project {
		return nil, invalidField("scope", "%q must be like %s/scopes/SCOPE", scope, r.project.path("global"))
	}
	if r.project.scopes[parts[2]] == nil {
		return nil, notFound(scope)
	}
	return s.createIn(r, m.bindings, m.name()+"/bindings", r.param("membershipBindingId"), "MembershipBinding")
}

func (s *Server) getBinding(r *request) (object, error) {
	m, err := findMembership(r)
	if err != nil {
		return nil, err
	}
	if binding := m.bindings[r.ids["bindings"]]; binding != nil {
		return binding, nil
	}
	return nil, notFound(r.name)
}

func (s *Server) listBindings(r *request) (object, error) {
	m, err := findMembership(r)
	if err != nil {
		return nil, err
	}
	return page(r, "membershipBindings", 0, m.bindings, asIs)
}

func (s *Server) deleteBinding(r *request) (object, error) {
	m, err := findMembership(r)
	if err != nil {
		return nil, err
	}
	return s.deleteFrom(r, m.bindings, r.ids["bindings"], "MembershipBinding")
}
