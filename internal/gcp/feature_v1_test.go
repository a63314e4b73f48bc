package gcp

import (
	"encoding/json"
	"strings"
	"testing"

	hubv1 "google.golang.org/api/gkehub/v1"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// A scan reads every member's specs through v1, and would take a feature that v1 lacks for absent.
func TestEveryFeatureIsInV1(t *testing.T) {
	for _, def := range feature.All {
		decoder := json.NewDecoder(strings.NewReader(`{"` + def.V1Key + `": {}}`))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&hubv1.MembershipFeatureSpec{}); err != nil {
			t.Errorf("%s cannot be read through v1: %v", def.Name, err)
		}
	}
}
