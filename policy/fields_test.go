package policy

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestEveryLayeredFieldIsStoredAndShown(t *testing.T) {
	for _, field := range layeredFields {
		isGooglesSpec := field.schemaFromAPI != nil
		holdsOtherRows := slices.ContainsFunc(layeredFields, func(other layeredField) bool {
			return other.path != field.path && other.path.Within(field.path)
		})
		if holdsOtherRows {
			continue
		}
		if field.set == nil {
			t.Errorf("%s has no set, so it would not reach Desired", field.path)
		}
		if field.get == nil && !isGooglesSpec {
			t.Errorf("%s has no get, so enroller explain would not show it", field.path)
		}
	}
}

func TestFieldOrderHasEveryTopLevelField(t *testing.T) {
	if diff := cmp.Diff(documentSchema().names(), slices.Sorted(slices.Values(FieldOrder()))); diff != "" {
		t.Error(diff)
	}
}

func TestSettings(t *testing.T) {
	for _, c := range []struct {
		name     string
		policies []string
		want     map[feature.Path]string
	}{
		{
			name:     "every field but Google's specs",
			policies: []string{"0 " + toJSON(t, withoutPriority(valid(t, "p", fullPolicy).Document()))},
			want: map[feature.Path]string{
				"fleet.project": "acme-fleet", "fleet.location": "global", "fleet.membershipId": "acme-prod-" + web.Name,
				"fleet.workloadIdentity": "true", "fleet.enableFeatures": "false", "fleet.scopes": "[payments]",
				"cluster.minMasterVersion": "1.30", "cluster.allowNodeRecreation": "false",
				"onConflict": "overwrite", "followDefaults": "true", "after.configmanagement": "[servicemesh]",
			},
		},
		{
			name:     "a default that a policy spells out",
			policies: []string{`0 {onConflict: report}`},
			want:     map[feature.Path]string{"onConflict": "report"},
		},
		{
			name:     "an empty list over another policy's",
			policies: []string{`1 {after: {mesh: []}}`, `0 {after: {mesh: [identityservice]}}`},
			want:     map[feature.Path]string{"after.servicemesh": "[]"},
		},
		{
			name:     "flaws are left out",
			policies: []string{`0 {fleet: {project: a}, after: {mesh: identityservice}}`, `0 {fleet: {project: b}, after: {identityservice: mesh}}`},
			want:     map[feature.Path]string{},
		},
	} {
		if diff := cmp.Diff(c.want, layered(t, Sources{}, c.policies...).Settings()); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

func withoutPriority(doc map[string]any) map[string]any {
	delete(doc, "priority")
	return doc
}
