package cli

import (
	"slices"
	"testing"
)

func TestExplainShowsTheOrderOfFeatures(t *testing.T) {
	d := newDeployment(t, acmeProjects+`
given:
  - policy:
      id: ordered
      doc: {mode: enforce, match: {all: true}, fleet: {project: acme-fleet}, after: {configmanagement: [mesh]}}
steps:
  - {cluster: {project: acme-prod, location: us-east1, name: web}, then: 10m}
`)
	e := decodedOutput[explanation](d, "explain", "acme-prod/us-east1/web")
	want := fieldOrigin{Field: "after.configmanagement", Value: "[servicemesh]", From: "policy ordered"}
	if !slices.Contains(e.Fields, want) {
		t.Errorf("no %+v in %+v", want, e.Fields)
	}
}
