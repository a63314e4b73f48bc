package test

import (
	"fmt"
	"strings"
	"testing"
)

// devAndProd has one cluster in each of two stages. The namespace "risky" fails on both.
const devAndProd = `
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [risky]}
given:
  - feature: {project: acme, name: policycontroller}
  - cluster: {project: acme, location: us-east1, name: dev, resourceLabels: {env: dev}}
  - cluster: {project: acme, location: us-east1, name: prod}
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {installSpec: enabled}}}}}
`

// bundlesOf returns the policyContent of so many bundles. The last exempts lastNamespace, and the others "tools".
// In the order of their fields the last one comes last, so it is among the changes that are folded.
func bundlesOf(count int, lastNamespace string) string {
	others := numbered(count-1, "bundle-%02d: {exemptedNamespaces: [tools]}")
	last := fmt.Sprintf("bundle-%02d: {exemptedNamespaces: [%s]}", count-1, lastNamespace)
	return "policyContent: {bundles: {" + others + ", " + last + "}}"
}

// savePolicyController returns the step that saves a policy with these settings of Policy Controller, and other fields.
func savePolicyController(id, config, fields, then string) string {
	features := "features: {policycontroller: {policyControllerHubConfig: {installSpec: enabled, " + config + "}}}"
	return "{then: " + then + ", policy: {id: " + id + ", doc: {mode: enforce, " + fields + ", " + features + "}}}"
}

func TestALargeChangeIsStillKnownWhenItsWriteDiffers(t *testing.T) {
	t.Parallel()
	const (
		everywhere = "match: {all: true}, "
		stages     = "stages: [{name: dev, match: {labels: {env: dev}}, soak: 1h}, {name: prod}]"
		canary     = "canaries: {env: dev}"
		edited     = ", auditIntervalSeconds: 90"
		deleteDev  = `{call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/dev"}, then: 10m}`
	)
	// A new bundle is two changes: itself, and its namespaces. So 30 are folded, and 20 are not.
	risky := bundlesOf(30, "risky")
	safe := bundlesOf(30, "safe")
	save := func(config, block, then string) string {
		return savePolicyController("p", config, everywhere+"rollout: {"+block+"}", then)
	}
	for name, steps := range map[string][]string{
		"a tolerated failure in dev, and an edit beside it": {
			save(risky, stages+", maxFailures: 1", "30m"),
			save(risky+edited, stages+", maxFailures: 1", "3h"),
		},
		"dev is deleted during its soak, and an edit beside it": {
			save(safe, stages, "15m"),
			deleteDev,
			save(safe+edited, stages, "3h"),
		},
		"the canary has some of it already, so only prod's write is folded": {
			savePolicyController("dev-first", bundlesOf(10, "tools"), "priority: -1, match: {labels: {env: dev}}", "30m"),
			save(risky, canary, "3h"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := startTold(t, devAndProd)
			r.take("{wait: 15m, then: 0s}")
			before := len(r.Result().Calls)
			r.take(steps...)
			written := r.exemptionsWrittenSince(before)
			if !strings.Contains(written, "dev=") || strings.Contains(written, "prod=") {
				t.Errorf("only dev should be written, but the writes were: %s", written)
			}
			if reason := r.Result().Records["acme_us-east1_prod"]["reason"]; reason != "RolloutPending" {
				t.Errorf("prod's reason is %v, want RolloutPending", reason)
			}
		})
	}
}
