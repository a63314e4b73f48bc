package revision

import (
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
)

func TestAClusterKeepsAPolicyThatCanNoLongerBeMatched(t *testing.T) {
	unmatchable := compile("old", `{"mode": "enforce", "match": {"where": "not ( CEL"}}`)
	for _, had := range []int64{0, 3} {
		s := selection{cluster: enroll.Candidate{Revisions: map[string]int64{"old": had}}}
		s.add(unmatchable, 3)
		if waits := s.Wait != nil; waits != (had != 0) || s.Revisions["old"] != had || len(s.Enforced) > 0 {
			t.Errorf("a cluster that had revision %d gets %+v", had, s.Selection)
		}
	}
}
