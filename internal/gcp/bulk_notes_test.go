package gcp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestNotesHoldNoSecret(t *testing.T) {
	const secret = "hunter2"
	for name, tc := range map[string]struct {
		spec    feature.Spec
		isNoted bool
	}{
		"an encrypted secret":      {spec: feature.Spec{"authMethods": []any{map[string]any{"encryptedClientSecret": secret}}}, isNoted: true},
		"a password in an address": {spec: feature.Spec{"git": map[string]any{"syncRepo": "https://me:" + secret + "@git.example/a"}}},
	} {
		members := featureMembers{byName: map[enroll.MembershipName]enroll.MemberFeature{{ID: "web"}: {Spec: tc.spec}}}
		for where, list := range map[string]featureList{
			"a member":    {members: map[feature.Name]featureMembers{"f": members}},
			"the default": {members: map[feature.Name]featureMembers{"f": {}}, features: map[feature.Name]enroll.FleetFeature{"f": {Default: tc.spec}}},
		} {
			note, isNoted := noteFeatures(list)
			text, err := json.Marshal(note)
			if err != nil || isNoted != tc.isNoted || strings.Contains(string(text), secret) {
				t.Errorf("%s in %s: noted is %t, as %s (%v)", name, where, isNoted, text, err)
			}
		}
	}
}
