package googleapis

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

const defaultsField = "fleetDefaultMemberConfig"

// feature is a fleet's v1 Feature. Members' specs are kept on the memberships.
type feature struct {
	fleet       *project
	id          string
	doc         object
	state       string // anything but ACTIVE while an operation runs
	defaultJSON string // the fleet default, to tell who is out of sync with it
}

func (f *feature) name() string { return f.fleet.path("global") + "/features/" + f.id }

// fleetDefault returns the default spec for members, or nil.
func (f *feature) fleetDefault() object { return defaultIn(f.doc, f.id) }

func defaultIn(doc object, id string) object { return objectAt(doc, defaultsField+"."+v1Key(id)) }

func (f *feature) store(doc object) {
	if len(objectAt(doc, defaultsField)) == 0 {
		doc = with(doc, defaultsField, nil)
	}
	if spec := defaultIn(doc, f.id); spec != nil {
		doc = with(doc, defaultsField+"."+v1Key(f.id), encryptSecrets(spec))
	}
	f.doc = with(doc, "membershipSpecs", nil)
	f.defaultJSON = string(encode(f.fleetDefault()))
}

// renderFeature visits the members, and so spends their stale reads, only if
// sel asks for them.
func (s *Server) renderFeature(f *feature, mayBeStale bool, sel selection) object {
	var specs, states object
	if sel.wants("membershipSpecs") {
		specs = f.perMember(func(m *membership) object { return s.renderSpecV1(f, s.read(m.slots[f.id], mayBeStale)) })
	}
	if sel.wants("membershipStates") {
		states = f.perMember(func(m *membership) object { return s.stateOf(m, f.id, m.spec(f.id)) })
	}
	return overlay(f.doc, object{"resourceState": object{"state": f.state}, "membershipSpecs": specs, "membershipStates": states})
}

// perMember returns a map by member, or nil if it would be empty.
func (f *feature) perMember(render func(*membership) object) object {
	out := object{}
	for _, m := range f.fleet.memberships {
		if v := render(m); v != nil {
			out[m.specKey()] = v
		}
	}
	if len(out) == 0 {
		return nil
	}
	return out
}

func findFeature(r *request) (*feature, error) {
	if f := r.project.features[r.ids["features"]]; f != nil && r.ids["locations"] == "global" {
		return f, nil
	}
	return nil, notFound(r.project.path(r.ids["locations"]) + "/features/" + r.ids["features"])
}

func (s *Server) getFeature(r *request) (object, error) {
	f, err := findFeature(r)
	if err != nil {
		return nil, err
	}
	if err := s.checkPartialAllowed(r); err != nil {
		return nil, err
	}
	return s.reachablePart(r, s.renderFeature(f, r.function, r.selection)), nil
}

func (s *Server) listFeatures(r *request) (object, error) {
	if location := r.ids["locations"]; location != "global" && location != "-" {
		return object{}, nil
	}
	if err := s.checkPartialAllowed(r); err != nil {
		return nil, err
	}
	return page(r, "resources", 0, r.project.features, func(f *feature) object {
		return s.reachablePart(r, s.renderFeature(f, r.function, r.selection["resources"]))
	})
}

// runOnFeature starts an operation that keeps others off the feature until it ends.
func (s *Server) runOnFeature(r *request, f *feature, state, method string, apply func()) (object, error) {
	f.state = state
	op := &operation{
		method: method + "Feature", kind: strings.ToLower(method), target: f.name(), duration: s.timing.Feature,
		apply: func() *apiError { apply(); return nil },
		settle: func(applied bool) {
			if f.state = "ACTIVE"; !applied && method == "Create" {
				s.removeFeature(f)
			}
		},
	}
	if method != "Delete" {
		op.resultType, op.result = "Feature", func(sel selection) object { return s.renderFeature(f, false, sel) }
	}
	return s.start(r, op)
}

func (s *Server) removeFeature(f *feature) {
	delete(f.fleet.features, f.id)
	for _, m := range f.fleet.memberships {
		s.write(m, f.id, nil, ByHub)
		delete(m.slots, f.id)
	}
}

func (s *Server) createFeature(r *request) (object, error) {
	f := &feature{fleet: r.project, id: r.param("featureId")}
	if r.ids["locations"] != "global" {
		return nil, invalidField("parent", "features are only supported in the global location")
	}
	if err := s.checkFeatureUsable(r, f.id); err != nil {
		return nil, err
	}
	if r.project.features[f.id] != nil {
		return nil, alreadyExists(f.name())
	}
	if err := s.checkFeature(f.id, r.body, true); err != nil {
		return nil, err
	}
	writes, err := s.planSpecWrites(f, r.body, objectAt(r.body, "membershipSpecs"))
	if err != nil {
		return nil, err
	}
	f.store(overlay(r.body, object{"name": f.name(), "createTime": s.now(), "updateTime": s.now()}))
	r.project.features[f.id] = f
	return s.runOnFeature(r, f, "ENABLING", "Create", func() { s.applySpecWrites(f, writes, r.author()) })
}

func (s *Server) updateFeature(r *request) (object, error) {
	f, err := findFeature(r)
	if err != nil {
		return nil, err
	}
	if err := s.checkFeatureUsable(r, f.id); err != nil {
		return nil, err
	}
	if r.blank {
		return nil, invalidField("resource", "the feature must not be empty")
	}
	paths, err := r.updateMask(defaultsField, "labels", "membershipSpecs", "scopeSpecs", "spec")
	if err != nil {
		return nil, err
	}
	next := patch(f.doc, r.body, paths)
	changesDefault := slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, defaultsField) })
	if err := s.checkFeature(f.id, next, changesDefault); err != nil {
		return nil, err
	}
	writes, err := s.planSpecWrites(f, next, objectAt(next, "membershipSpecs"))
	if err != nil {
		return nil, err
	}
	for m := range writes {
		if slices.Contains(s.unreachableFor(r), m.location) {
			return nil, locationUnreachable(m.location)
		}
	}
	if f.state != "ACTIVE" {
		return nil, cannotQueue()
	}
	// Specs merge by key, but a masked map that is empty is cleared like any field.
	replaceAll := r.param("updateMask") == "*" || slices.Contains(paths, "membershipSpecs") && len(writes) == 0
	return s.runOnFeature(r, f, "UPDATING", "Update", func() {
		f.store(with(next, "updateTime", s.now()))
		if replaceAll {
			for _, m := range f.fleet.memberships {
				if _, written := writes[m]; !written {
					s.write(m, f.id, nil, r.author())
				}
			}
		}
		s.applySpecWrites(f, writes, r.author())
	})
}

func (s *Server) deleteFeature(r *request) (object, error) {
	f, err := findFeature(r)
	if err != nil {
		return nil, err
	}
	if f.state != "ACTIVE" {
		return nil, cannotQueue()
	}
	return s.runOnFeature(r, f, "DISABLING", "Delete", func() { s.removeFeature(f) })
}

func (s *Server) checkFeature(id string, doc object, withDefault bool) error {
	if err := checkLabels("labels", objectAt(doc, "labels")); err != nil {
		return err
	}
	if !withDefault {
		return nil
	}
	spec, err := ownSpec(objectAt(doc, defaultsField), v1Key(id), "fleet_default_member_config")
	if err != nil || spec == nil {
		return err
	}
	if s.instant {
		// A default from before the start may hold a block that Hub took then, and now only shows and copies.
		spec = with(spec, "policyController", nil)
	}
	return featureKinds[id].checkSpec(spec, "")
}

// ownSpec takes a feature's spec out of a message that has a field for each.
func ownSpec(holder object, key, name string) (object, error) {
	for _, other := range slices.Sorted(maps.Keys(holder)) {
		if other != key && other != "origin" {
			return nil, invalidField(name, "a %s spec does not belong to this feature, which takes %s", other, key)
		}
	}
	return objectAt(holder, key), nil
}

// specWrite is one member's entry in a v1 write. The zero value deletes it.
type specWrite struct {
	spec   object
	origin string
}

var specKeyPattern = regexp.MustCompile(`^projects/([^/]+)/locations/([^/]+)/memberships/([^/]+)$`)

// planSpecWrites checks the entries of membershipSpecs. doc is the feature as
// it will be.
func (s *Server) planSpecWrites(f *feature, doc, entries object) (map[*membership]specWrite, error) {
	writes := make(map[*membership]specWrite, len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		name := `membership_specs["` + key + `"]`
		var m *membership
		if parts := specKeyPattern.FindStringSubmatch(key); parts != nil && s.projects[parts[1]] == f.fleet {
			m = f.fleet.memberships[parts[2]+"/"+parts[3]]
		}
		if m == nil {
			return nil, invalidField(name+".feature_spec", "does not match a current membership in this project. "+
				"Keys should be in the form: projects/%s/locations/{l}/memberships/{m}", f.fleet.Number)
		}
		entry, _ := entries[key].(object)
		spec, err := ownSpec(entry, v1Key(f.id), name)
		origin := textAt(entry, "origin.type")
		switch {
		case err != nil:
		case origin == "FLEET" && defaultIn(doc, f.id) == nil:
			err = invalidField(name+".origin", "origin cannot be FLEET, since the feature has no fleet default member config")
		case origin != "FLEET" && spec != nil:
			err = featureKinds[f.id].checkSpec(spec, m.id)
		}
		if err != nil {
			return nil, err
		}
		writes[m] = specWrite{spec, origin}
	}
	return writes, nil
}

func (s *Server) applySpecWrites(f *feature, writes map[*membership]specWrite, by Author) {
	for m, w := range writes {
		switch current := m.spec(f.id); {
		case w.origin == "FLEET":
			s.write(m, f.id, s.copyOfDefault(f), by)
		case w.origin == "FLEET_OUT_OF_SYNC" && current != nil && string(encode(current.body)) == string(encode(w.spec)):
			// A tool sent back what it read.
		default:
			s.write(m, f.id, s.newSpec(f.id, w.spec), by)
		}
	}
}
