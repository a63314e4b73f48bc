package googleapis

import "fmt"

// The server makes up ids in sequence, so replaying recorded requests gives other ids than the
// recording had. These methods put the recorded ones back. They are no part of Google's APIs.

// SetClusterID replaces the id of the cluster projects/P/locations/L/clusters/N.
func (s *Server) SetClusterID(name, id string) error {
	s.mu.Lock()
	defer s.unlock()
	for _, p := range s.projects {
		for _, c := range p.clusters {
			if c.path() == name {
				c.id = id
				c.doc = with(c.doc, "id", id)
				return nil
			}
		}
	}
	return fmt.Errorf("there is no cluster %s", name)
}

// SetMembershipUniqueID replaces the uniqueId of the membership projects/P/locations/L/memberships/N.
func (s *Server) SetMembershipUniqueID(name, uniqueID string) error {
	s.mu.Lock()
	defer s.unlock()
	for _, p := range s.projects {
		for _, m := range p.memberships {
			if m.name() == name {
				m.doc = with(m.doc, "uniqueId", uniqueID)
				return nil
			}
		}
	}
	return fmt.Errorf("there is no membership %s", name)
}

// RenameOperation gives an operation of GKE or Hub the id at the end of newName.
func (s *Server) RenameOperation(name, newName string) error {
	s.mu.Lock()
	defer s.unlock()
	op := s.operations[lastSegment(name)]
	if op == nil {
		return fmt.Errorf("there is no operation %s", name)
	}
	delete(s.operations, op.id)
	op.id = lastSegment(newName)
	s.operations[op.id] = op
	return nil
}
