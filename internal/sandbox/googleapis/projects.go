package googleapis

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Project describes a Google Cloud project.
type Project struct {
	ID string `json:"id"`
	// Number is derived from the ID if empty.
	Number string `json:"number,omitempty"`
	// Parent is "folders/N", "organizations/N" or empty.
	Parent           string   `json:"parent,omitempty"`
	DisabledServices []string `json:"disabledServices,omitempty"`
	// NoHubAgentGrant keeps other projects' Hub service agents out of this one.
	NoHubAgentGrant bool `json:"noHubAgentGrant,omitempty"`
	// State is ACTIVE, or DELETE_REQUESTED for a project that is shut down. Empty means ACTIVE.
	State string `json:"state,omitempty"`
}

// project is a Project and all that it holds.
type project struct {
	Project
	shutDownAt  time.Time // when it was last shut down
	disabled    map[string]bool
	clusters    map[string]*cluster    // by "location/name"
	memberships map[string]*membership // by "location/id"
	memberCount map[string]int         // by location
	features    map[string]*feature
	scopes      map[string]object
	secrets     map[string][]object // payloads, oldest first
	fleet       object              // nil until the first registration
}

func (p *project) path(location string) string { return "projects/" + p.ID + "/locations/" + location }

func (p *project) agent(service string) string {
	return "service-" + p.Number + "@gcp-sa-" + service + ".iam.gserviceaccount.com"
}

var (
	projectIDPattern = regexp.MustCompile(`^[a-z][-a-z0-9.:]*$`)
	numberPattern    = regexp.MustCompile(`^[0-9]+$`)
	parentPattern    = regexp.MustCompile(`^(folders|organizations)/[0-9]+$`)
)

// SetProject adds a project, or replaces its settings and keeps what it holds.
// Given only an ID and a state, it keeps the other settings too.
func (s *Server) SetProject(in Project) error {
	s.mu.Lock()
	defer s.unlock()
	p := s.projects[in.ID]
	if p != nil && in.setsOnlyState() {
		in = p.inState(in.State)
	}
	if in.Number == "" && p != nil {
		in.Number = p.Number
	} else if in.Number == "" {
		sum := sha256.Sum256([]byte(in.ID))
		in.Number = strconv.FormatUint(1e11+binary.BigEndian.Uint64(sum[:])%9e11, 10)
	}
	switch other := s.projects[in.Number]; {
	case !projectIDPattern.MatchString(in.ID):
		return fmt.Errorf("project ID %q is not valid: use lowercase letters, digits and dashes, starting with a letter", in.ID)
	case !numberPattern.MatchString(in.Number):
		return fmt.Errorf("project %s: the number %q must be all digits", in.ID, in.Number)
	case in.Parent != "" && !parentPattern.MatchString(in.Parent):
		return fmt.Errorf("project %s: the parent %q must be folders/N or organizations/N", in.ID, in.Parent)
	case in.State != "" && in.State != projectActive && in.State != projectShutDown:
		return fmt.Errorf("project %s: the state %q must be %s or %s", in.ID, in.State, projectActive, projectShutDown)
	case other != nil && other != p:
		return fmt.Errorf("projects %s and %s both have the number %s", other.ID, in.ID, in.Number)
	}
	if p == nil {
		p = &project{
			clusters: map[string]*cluster{}, memberships: map[string]*membership{}, memberCount: map[string]int{},
			features: map[string]*feature{}, scopes: map[string]object{}, secrets: map[string][]object{},
		}
	}
	if in.isShutDown() && !p.isShutDown() {
		p.shutDownAt = s.clock.Now()
	}
	delete(s.projects, p.Number)
	p.Project, p.disabled = in, map[string]bool{}
	for _, service := range in.DisabledServices {
		if !strings.Contains(service, ".") {
			service += ".googleapis.com"
		}
		p.disabled[service] = true
	}
	s.projects[p.ID], s.projects[p.Number] = p, p
	s.noteFolder(p.Parent)
	return nil
}

func (s *Server) addFolders(folders map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(folders)) {
		name, parent := "folders/"+strings.TrimPrefix(key, "folders/"), folders[key]
		if !parentPattern.MatchString(name) || !parentPattern.MatchString(parent) {
			return fmt.Errorf("folder %q with parent %q: give a number, and folders/N or organizations/N", key, parent)
		}
		for above := parent; above != ""; above = s.folders[above] {
			if above == name {
				return fmt.Errorf("folder %s is its own ancestor", key)
			}
		}
		s.folders[name] = parent
		s.noteFolder(parent)
	}
	return nil
}

// noteFolder makes a folder exist, without a parent, once something is in it.
func (s *Server) noteFolder(name string) {
	if _, known := s.folders[name]; !known && strings.HasPrefix(name, "folders/") {
		s.folders[name] = ""
	}
}

// allProjects returns each project once, by ID.
func (s *Server) allProjects() map[string]*project {
	all := make(map[string]*project, len(s.projects)/2)
	for _, p := range s.projects {
		all[p.ID] = p
	}
	return all
}

func (p *project) render() object {
	out := sparse(object{"name": "projects/" + p.Number, "projectId": p.ID, "displayName": p.ID, "parent": p.Parent, "state": p.state()})
	if p.isShutDown() {
		out["deleteTime"] = timestamp(p.shutDownAt)
	}
	return out
}

func (s *Server) getProject(r *request) (object, error) { return r.project.render(), nil }

func (s *Server) getProjectV1(r *request) (object, error) {
	p := r.project
	return sparse(object{"projectId": p.ID, "projectNumber": p.Number, "name": p.ID, "lifecycleState": p.state(), "parent": resourceID(p.Parent)}), nil
}

// resourceID is v1's form of "folders/42". It is nil for no name.
func resourceID(name string) object {
	kind, id, ok := strings.Cut(name, "s/")
	if !ok {
		return nil
	}
	return object{"type": kind, "id": id}
}

func (s *Server) getAncestry(r *request) (object, error) {
	ancestors := []any{object{"resourceId": resourceID("projects/" + r.project.ID)}}
	for name := r.project.Parent; name != ""; name = s.folders[name] {
		ancestors = append(ancestors, object{"resourceId": resourceID(name)})
	}
	return object{"ancestor": ancestors}, nil
}

// requireContainer admits a call on a folder or organization.
func (s *Server) requireContainer(r *request, name string) error {
	if !parentPattern.MatchString(name) {
		return invalid("%q must be folders/N or organizations/N.", name)
	}
	if _, known := s.folders[name]; !known && strings.HasPrefix(name, "folders/") {
		return denied(resourceService, r.route.permission, name)
	}
	r.name = name
	return s.require(r, name, r.route.permission)
}

const resourcePageSize = 100

func (s *Server) listProjects(r *request) (object, error) {
	parent := r.param("parent")
	if err := s.requireContainer(r, parent); err != nil {
		return nil, err
	}
	children := s.allProjects()
	maps.DeleteFunc(children, func(_ string, p *project) bool { return p.Parent != parent })
	if !r.flag("showDeleted") {
		maps.DeleteFunc(children, func(_ string, p *project) bool { return p.isShutDown() })
	}
	return page(r, "projects", resourcePageSize, children, (*project).render)
}

// searchProjects lists the projects that the caller may get.
func (s *Server) searchProjects(r *request) (object, error) {
	if r.param("query") != "" {
		return nil, invalid("The sandbox does not filter a search: leave query out.")
	}
	visible := s.allProjects()
	maps.DeleteFunc(visible, func(id string, _ *project) bool { return s.require(r, id, "resourcemanager.projects.get") != nil })
	return page(r, "projects", resourcePageSize, visible, (*project).render)
}

func (s *Server) renderFolder(name string) object {
	return sparse(object{"name": name, "parent": s.folders[name], "displayName": "folder-" + lastSegment(name), "state": "ACTIVE"})
}

func (s *Server) getFolder(r *request) (object, error) {
	if err := s.requireContainer(r, r.name); err != nil {
		return nil, err
	}
	return s.renderFolder(r.name), nil
}

func (s *Server) listFolders(r *request) (object, error) {
	parent := r.param("parent")
	if err := s.requireContainer(r, parent); err != nil {
		return nil, err
	}
	children := map[string]string{}
	for name, above := range s.folders {
		if above == parent {
			children[name] = name
		}
	}
	return page(r, "folders", resourcePageSize, children, s.renderFolder)
}

func (s *Server) testPermissions(r *request) (object, error) {
	var held []any
	for _, v := range listAt(r.body, "permissions") {
		if permission, _ := v.(string); s.authorize == nil || s.authorize(r.project.ID, permission) {
			held = append(held, permission)
		}
	}
	return sparse(object{"permissions": held}), nil
}

// getIAMPolicy shows the service agents' grants. Any project may host a fleet,
// so the agents of all are there unless the project keeps them out.
func (s *Server) getIAMPolicy(r *request) (object, error) {
	var bindings []any
	for _, grant := range []struct{ role, agent string }{
		{"roles/anthosservicemesh.serviceAgent", "servicemesh"},
		{"roles/gkehub.crossProjectServiceAgent", "gkehub"},
		{"roles/gkehub.serviceAgent", "gkehub"},
	} {
		var members []any
		for _, p := range inKeyOrder(s.allProjects()) {
			if p == r.project || grant.agent != "gkehub" || !r.project.NoHubAgentGrant {
				members = append(members, "serviceAccount:"+p.agent(grant.agent))
			}
		}
		bindings = append(bindings, object{"role": grant.role, "members": members})
	}
	return object{"version": 1, "etag": digest(string(encode(bindings)))[:12], "bindings": bindings}, nil
}
