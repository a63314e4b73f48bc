package upgrade

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

// A hashed membership id is in people's scripts and IAM conditions, and a cluster that is created
// again must get the same one. These are the ids that the release gives: never update them.
func TestHashedMembershipIDsAreFrozen(t *testing.T) {
	const story = `
projects: [{id: acme, number: "100"}]
given:
  - member: {project: acme, location: us-east1, name: %s}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, fleet: {membershipId: %q}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 10m
expect:
  records:
    acme_us-east1_web: {membership: {name: projects/acme/locations/us-east1/memberships/%s}}
`
	// Filled in, this is 64 characters long, which is one too many.
	tooLong := strings.Repeat("a", 60) + "-{name}"
	stem := strings.Repeat("a", 54)
	cases := []struct{ name, wanted, taken, want string }{
		{name: "taken", wanted: "web", taken: "web", want: "web-02e353b0"},
		{name: "too long", wanted: tooLong, taken: "other", want: stem + "-02e353b0"},
		{name: "too long and taken", wanted: tooLong, taken: stem + "-02e353b0", want: stem + "-0af86d85"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s, err := scenario.Parse(c.name, fmt.Appendf(nil, story, c.taken, c.wanted, c.want))
			must(t, err)
			_, err = scenario.Run(s, scenario.Options{})
			must(t, err)
		})
	}
}
