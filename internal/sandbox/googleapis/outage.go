package googleapis

import (
	"maps"
	"slices"
)

// unreachableFor returns the Hub locations that a call cannot reach. Like any fault, an outage spoils only the function's calls.
func (s *Server) unreachableFor(r *request) []string {
	if !r.function || r.route.service != hubService {
		return nil
	}
	return s.unreachable
}

func locationUnreachable(location string) *apiError {
	return fail(codeUnavailable, "The service is currently unavailable in %s.", location)
}

// checkReachable refuses a call that goes to a location which is out.
func (s *Server) checkReachable(r *request) error {
	if location := r.ids["locations"]; slices.Contains(s.unreachableFor(r), location) {
		return locationUnreachable(location)
	}
	return nil
}

// checkPartialAllowed refuses a read of features during an outage, unless the caller takes a partial answer.
func (s *Server) checkPartialAllowed(r *request) error {
	if out := s.unreachableFor(r); len(out) > 0 && !r.flag("returnPartialSuccess") {
		return locationUnreachable(out[0])
	}
	return nil
}

// withUnreachable names, in an answer, the locations that it leaves out.
func (s *Server) withUnreachable(r *request, answer object) object {
	var names []any
	for _, location := range s.unreachableFor(r) {
		names = append(names, r.project.path(location))
	}
	if len(names) == 0 {
		return answer
	}
	return with(answer, "unreachable", names)
}

// reachablePart takes the members that are out of reach from a rendered feature.
func (s *Server) reachablePart(r *request, feature object) object {
	out := s.unreachableFor(r)
	if len(out) == 0 {
		return feature
	}
	for _, field := range []string{"membershipSpecs", "membershipStates"} {
		members := maps.Clone(objectAt(feature, field))
		maps.DeleteFunc(members, func(key string, _ any) bool { return slices.Contains(out, specKeyPattern.FindStringSubmatch(key)[2]) })
		feature = with(feature, field, members)
	}
	return s.withUnreachable(r, sparse(feature))
}
