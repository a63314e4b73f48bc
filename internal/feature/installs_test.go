package feature

import (
	"slices"
	"testing"
)

func TestWhatASpecInstalls(t *testing.T) {
	installSpec := func(value string) Spec {
		return Spec{"policyControllerHubConfig": map[string]any{"installSpec": value}}
	}
	oldBlock := func(enabled bool) Spec { return Spec{"policyController": map[string]any{"enabled": enabled}} }
	tests := []struct {
		name    string
		feature Name
		spec    Spec
		want    []Name
	}{
		{name: "no spec", feature: PolicyController},
		{name: "enabled", feature: PolicyController, spec: installSpec("INSTALL_SPEC_ENABLED"), want: []Name{PolicyController}},
		{name: "suspended", feature: PolicyController, spec: installSpec("INSTALL_SPEC_SUSPENDED"), want: []Name{PolicyController}},
		{name: "not installed", feature: PolicyController, spec: installSpec("INSTALL_SPEC_NOT_INSTALLED")},
		{name: "the old block", feature: ConfigManagement, spec: oldBlock(true), want: []Name{PolicyController}},
		{name: "the old block, off", feature: ConfigManagement, spec: oldBlock(false)},
		{name: "only Config Management has that block", feature: ServiceMesh, spec: oldBlock(true)},
	}
	for _, test := range tests {
		var got []Name
		for _, installed := range Lookup(string(test.feature)).Installs(test.spec) {
			got = append(got, installed.Feature.Name)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: installs %v, want %v", test.name, got, test.want)
		}
	}
}
