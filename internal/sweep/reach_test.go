package sweep

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/policy"
)

func TestConfiguredReach(t *testing.T) {
	type fields = map[string]any
	byLabel := fields{"labels": fields{"env": "prod"}}
	for name, tc := range map[string]struct {
		fleets enroll.Fleets
		match  fields
		want   reach
	}{
		"a policy for projects": {match: fields{"projects": []any{"acme-prod"}}, want: reach{projects: []string{"acme-fleet", "acme-prod"}}},
		"a policy for a folder": {match: fields{"folders": []any{"42"}}, want: reach{projects: []string{"acme-fleet"}, parents: []string{"folders/42"}}},
		"a policy for a label":  {match: byLabel, want: reach{projects: []string{"acme-fleet"}, anywhere: true}},
		"a label, within the fleet's allowed projects": {
			fleets: enroll.Fleets{"acme-fleet": {"projects/acme-lab", "organizations/1"}}, match: byLabel,
			want: reach{projects: []string{"acme-fleet", "acme-lab"}, parents: []string{"organizations/1"}},
		},
	} {
		p, report := policy.Parse("prod", fields{"match": tc.match, "fleet": fields{"project": "acme-fleet"}}, policy.Sources{})
		if !report.Valid() {
			t.Fatalf("%s: %v", name, report.Errors)
		}
		if diff := cmp.Diff(tc.want, configuredReach(tc.fleets, []*policy.Policy{p}), cmp.AllowUnexported(reach{})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
