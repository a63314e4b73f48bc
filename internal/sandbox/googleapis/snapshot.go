package googleapis

import "encoding/json"

// Snapshot is everything in GKE and Hub, as their v1 APIs return it. The lists
// are sorted and never nil.
type Snapshot struct {
	Clusters    []json.RawMessage `json:"clusters"`
	Memberships []json.RawMessage `json:"memberships"`
	Features    []json.RawMessage `json:"features"`
	Bindings    []json.RawMessage `json:"bindings"`
}

// Snapshot returns the true state, never a stale one.
func (s *Server) Snapshot() Snapshot {
	s.mu.Lock()
	defer s.unlock()
	none := []json.RawMessage{}
	out := Snapshot{Clusters: none, Memberships: none, Features: none, Bindings: none}
	for _, p := range inKeyOrder(s.allProjects()) {
		for _, c := range inKeyOrder(p.clusters) {
			out.Clusters = append(out.Clusters, encode(c.render()))
		}
		for _, m := range inKeyOrder(p.memberships) {
			out.Memberships = append(out.Memberships, encode(m.render("v1")))
			for _, binding := range inKeyOrder(m.bindings) {
				out.Bindings = append(out.Bindings, encode(binding))
			}
		}
		for _, f := range inKeyOrder(p.features) {
			out.Features = append(out.Features, encode(s.renderFeature(f, false, nil)))
		}
	}
	return out
}
