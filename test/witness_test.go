package test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

// interruptedSoak turns a policy off and on again while its edit soaks in dev. It takes the policy's
// earlier version, if there is one, and the fields of the edited one.
const interruptedSoak = `
env: {ENROLLER_ALLOW_UNENROLL: "true"}
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: configmanagement}
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 90}}}}
  - cluster: {project: acme, location: us-east1, name: dev, resourceLabels: {env: dev}, workloadIdentityConfig: {workloadPool: acme.svc.id.goog}}
  - cluster: {project: acme, location: us-east1, name: last, workloadIdentityConfig: {workloadPool: acme.svc.id.goog}}
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/global/scopes?scopeId=a", body: {}}
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/global/scopes?scopeId=b", body: {}}
  - policy: {id: p, doc: {%[1]s}}
steps:
  - wait: 20m
    then: 0s
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, %[2]s, rollout: &stages {stages: [{name: dev, match: {labels: {env: dev}}, soak: 2h}]}}}
  - policy: {id: p, doc: {mode: "off", match: {all: true}, %[2]s, rollout: *stages}}
    then: 5m
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, %[2]s, rollout: *stages}}
    then: 3h
expect:
  policyStatus:
    p: {rollout: {state: Complete, notReached: 0}}
`

// enforcingAgain is the number of the last step of interruptedSoak.
const enforcingAgain = 3

// numbered returns count entries of a YAML map.
func numbered(count int, format string) string {
	var entries []string
	for i := range count {
		entries = append(entries, fmt.Sprintf(format, i))
	}
	return strings.Join(entries, ", ")
}

func TestEveryKindOfChangeGetsProofAfterItsSoakIsCutShort(t *testing.T) {
	t.Parallel()
	const (
		noneMatched = "mode: enforce, match: {names: [other]}"
		enrolled    = "mode: enforce, match: {all: true}"
		configSync  = `features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none}}}}`
	)
	manyBundles := "{policyControllerHubConfig: {policyContent: {bundles: {" + numbered(50, "bundle-%d: {exemptedNamespaces: [tools]}") + "}}}}"
	tests := map[string]struct{ before, after string }{
		"registering":             {noneMatched, "priority: 1"},
		"registering with a mesh": {noneMatched, "fleet: {enableFeatures: true}, features: {servicemesh: {management: automatic}}"},
		"an issuer":               {enrolled, "fleet: {workloadIdentity: true}"},
		"enabling a feature":      {enrolled + ", fleet: {workloadIdentity: true}", "fleet: {workloadIdentity: true, enableFeatures: true}, features: {servicemesh: {management: automatic}}"},
		"a spec":                  {enrolled, configSync},
		"uninstalling":            {enrolled + ", " + configSync, "features: {configmanagement: uninstalled}"},
		"binding":                 {enrolled, "fleet: {scopes: [a]}"},
		"unbinding":               {enrolled + ", fleet: {scopes: [a, b]}", "fleet: {scopes: [a]}"},
		"a label":                 {enrolled, "fleet: {labels: {team: web}}"},
		"removing a label":        {enrolled + ", fleet: {labels: {team: web, tier: gold}}", "fleet: {labels: {team: web}}"},
		"many labels":             {enrolled, "fleet: {labels: {" + numbered(50, "key-%d: value") + "}}"},
		"many fields":             {enrolled, "features: {policycontroller: " + manyBundles + "}"},
		"many and a default":      {noneMatched, "features: {policycontroller: " + manyBundles + "}"},
		"handing over":            {enrolled, "fleet: {membership: unmanaged}"},
		"leaving":                 {enrolled + ", fleet: {scopes: [a]}, " + configSync, "fleet: {membership: absent}"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, err := scenario.Parse(name, fmt.Appendf(nil, interruptedSoak, tt.before, tt.after))
			if err != nil {
				t.Fatal(err)
			}
			result, err := scenario.Run(s, scenario.Options{})
			if err != nil {
				t.Fatal(err)
			}
			enforcedAgain := firstCallOfStep(t, result, enforcingAgain)
			if !firstWriteAfterEdit(t, result, "dev").Before(enforcedAgain) {
				t.Fatal("dev was not written before the policy was turned off, so no soak was cut short")
			}
			if soaked := firstWriteAfterEdit(t, result, "last").Sub(enforcedAgain); soaked < 2*time.Hour {
				t.Errorf("the next stage was written %s after the policy was enforced again, want at least dev's soak of 2h", soaked)
			}
		})
	}
}

func firstCallOfStep(t *testing.T, result *scenario.Result, step int) time.Time {
	t.Helper()
	for _, call := range result.Calls {
		if call.Step == step {
			return call.Time
		}
	}
	t.Fatalf("step %d made no call", step)
	return time.Time{}
}

func firstWriteAfterEdit(t *testing.T, result *scenario.Result, cluster string) time.Time {
	t.Helper()
	for _, call := range writesAmong(result.Calls) {
		if call.Step > 0 && (callNames(call, "/memberships/"+cluster) || callNames(call, "/clusters/"+cluster)) {
			return call.Time
		}
	}
	t.Fatalf("%s was never written", cluster)
	return time.Time{}
}
