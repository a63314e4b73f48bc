package test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

// failingCanary has a canary on which the namespace "risky" fails until its proxy is replaced. It takes the first policy.
const failingCanary = `
projects: [{id: acme, number: "100"}]
hub: {unhealthy: ["old-proxy.*risky"]}
given:
  - feature: {project: acme, name: policycontroller}
  - cluster: {project: acme, location: us-east1, name: canary, resourceLabels: {tier: canary}}
  - cluster: {project: acme, location: us-east1, name: other}
  - %s
`

const relabelCanary = `{call: {method: POST, url: "https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/canary:setResourceLabels",
  body: {resourceLabels: {tier: canary, proxy: new}}}}`

// manyFields is more than one write can carry as separate changes.
const manyFields = 50

// exemptions is a policy with manyFields bundles. Each exempts the namespace "tools", except the first few.
type exemptions struct {
	// changed is how many bundles exempt namespace instead.
	changed   int
	namespace string
	// onFailure and paused are the rollout's.
	onFailure string
	paused    bool
	// label is a membership label, and logDenies another field of the same feature.
	label     bool
	logDenies bool
}

// save returns the step that saves the policy.
func (e exemptions) save() string {
	var bundles []string
	for i := range manyFields {
		namespace := "tools"
		if i < e.changed {
			namespace = e.namespace
		}
		bundles = append(bundles, fmt.Sprintf("bundle-%d: {exemptedNamespaces: [%s]}", i, namespace))
	}
	config := "policyContent: {bundles: {" + strings.Join(bundles, ", ") + "}}"
	if e.logDenies {
		config += ", logDeniesEnabled: true"
	}
	doc := "mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {" + config + "}}}"
	if e.label {
		doc += ", fleet: {labels: {team: web}}"
	}
	doc += fmt.Sprintf(", rollout: {canaries: {tier: canary}, soak: 2m, onFailure: %s, paused: %t}", e.onFailure, e.paused)
	return "{policy: {id: p, doc: {" + doc + "}}}"
}

func setCanaryProxy(namespace string) string {
	return "{edit: {membership: projects/acme/locations/us-east1/memberships/canary, feature: policycontroller," +
		" set: {policyControllerHubConfig.exemptableNamespaces: [" + namespace + "]}}, then: 10m}"
}

// afterFailure is what a team can do once the change has failed on the canary.
type afterFailure func(r toldRun, saved *exemptions)

func saveWith(edit func(*exemptions)) afterFailure {
	return func(r toldRun, saved *exemptions) {
		edit(saved)
		r.take(saved.save())
	}
}

func TestAFoldedChangeFailsLikeAChangeOfOneField(t *testing.T) {
	testenv.Slow(t, "plays 30 failed rollouts of a large policy")
	t.Parallel()
	var (
		addLabel = saveWith(func(e *exemptions) { e.label = true })
		addField = saveWith(func(e *exemptions) { e.logDenies = true })
		pause    = saveWith(func(e *exemptions) { e.paused = true })
		resume   = saveWith(func(e *exemptions) { e.paused = false })
		correct  = saveWith(func(e *exemptions) { e.namespace = "safe" })
		editBack = saveWith(func(e *exemptions) { e.namespace = "tools" })
		repair   = func(r toldRun, _ *exemptions) { r.take(setCanaryProxy("new-proxy")) }
		relabel  = func(r toldRun, _ *exemptions) { r.take(relabelCanary) }
	)
	tests := []struct {
		name, onFailure string
		then            []afterFailure
		want            rollout.Phase
		// written lists the writes of the feature since the change was saved, each as cluster=namespace.
		written string
	}{
		{"an edit of something else", "halt", []afterFailure{addLabel}, rollout.Halted, "canary=risky"},
		{"an edit of the same feature", "halt", []afterFailure{addField}, rollout.Halted, "canary=risky canary=risky"},
		{"a recovery", "halt", []afterFailure{repair}, rollout.Halted, "canary=risky"},
		{"a resume", "halt", []afterFailure{pause, resume}, rollout.Halted, "canary=risky"},
		{"a recovery and a resume", "halt", []afterFailure{repair, pause, resume}, rollout.Complete, "canary=risky other=risky"},
		{"a recovery, a new cluster label and a resume", "halt", []afterFailure{repair, relabel, pause, resume}, rollout.Complete, "canary=risky other=risky"},
		{"a recovery and an edit", "halt", []afterFailure{repair, addLabel}, rollout.Complete, "canary=risky other=risky"},
		{"a correction", "halt", []afterFailure{correct}, rollout.Complete, "canary=risky canary=safe other=safe"},
		{"an edit back", "halt", []afterFailure{editBack}, rollout.Complete, "canary=risky canary=tools"},

		{"an edit of something else", "rollback", []afterFailure{addLabel}, rollout.Halted, "canary=risky canary=tools"},
		{"a recovery", "rollback", []afterFailure{repair}, rollout.Halted, "canary=risky canary=tools"},
		{"a resume", "rollback", []afterFailure{pause, resume}, rollout.Halted, "canary=risky canary=tools canary=risky canary=tools"},
		{"a recovery and a resume", "rollback", []afterFailure{repair, pause, resume}, rollout.Complete, "canary=risky canary=tools canary=risky other=risky"},
		{"a correction", "rollback", []afterFailure{correct}, rollout.Complete, "canary=risky canary=tools canary=safe other=safe"},
		{"an edit back", "rollback", []afterFailure{editBack}, rollout.Complete, "canary=risky canary=tools"},
	}
	for _, tt := range tests {
		for _, fields := range []int{1, manyFields} {
			t.Run(fmt.Sprintf("%s/%s/%d", tt.onFailure, tt.name, fields), func(t *testing.T) {
				t.Parallel()
				saved := exemptions{changed: fields, namespace: "tools", onFailure: tt.onFailure}
				r := startTold(t, fmt.Sprintf(failingCanary, saved.save()))
				r.take("{wait: 15m, then: 0s}", setCanaryProxy("old-proxy"))
				before := len(r.Result().Calls)

				saveWith(func(e *exemptions) { e.namespace = "risky" })(r, &saved)
				r.wantPhase(rollout.Halted)
				message, _ := r.Result().Records["acme_us-east1_other"]["message"].(string)
				if isFolded := strings.Contains(message, "(features.policycontroller, "); isFolded != (fields == manyFields) {
					t.Fatalf("a change of %d fields is folded: %t. The record says: %s", fields, isFolded, message)
				}

				for _, act := range tt.then {
					act(r, &saved)
				}
				r.wantPhase(tt.want)
				if got := r.exemptionsWrittenSince(before); got != tt.written {
					t.Errorf("written: %s\nwant:    %s", got, tt.written)
				}
			})
		}
	}
}

func (r toldRun) wantPhase(want rollout.Phase) {
	r.Helper()
	status, _ := r.Result().PolicyStatus["p"]["rollout"].(map[string]any)
	if status["state"] != string(want) {
		r.Fatalf("the rollout is %v, want %s: %v", status["state"], want, status["message"])
	}
}

// exemptionsWrittenSince describes the writes of Policy Controller that came after the first calls.
func (r toldRun) exemptionsWrittenSince(calls int) string {
	var writes []string
	namespaces := []string{"risky", "safe", "tools"}
	for _, call := range writesAmong(r.Result().Calls[calls:]) {
		member, _, isSpec := strings.Cut(call.URL, "/features/policycontroller")
		at := slices.IndexFunc(namespaces, func(name string) bool { return strings.Contains(string(call.Body), `"`+name+`"`) })
		switch {
		case isSpec && at >= 0:
			writes = append(writes, path.Base(member)+"="+namespaces[at])
		case isSpec:
			writes = append(writes, path.Base(member)+"=nothing")
		}
	}
	return strings.Join(writes, " ")
}
