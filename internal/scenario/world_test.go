package scenario

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const acme = `
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - policy: {id: prod, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}}}
`

func TestSteps(t *testing.T) {
	for name, text := range map[string]string{
		"given sends no events, and a delivery ends within then: 0s": `
  - cluster: {project: acme-prod, location: europe-west4, name: web}
timing: {membership: 2s}
steps:
  - {then: 59s, expect: {calls: [], records: {acme-prod_europe-west4_web: null}, clusters: [{status: RUNNING}]}}
  - {publish: {cluster: acme-prod/europe-west4/web}, then: 0s}
expect:
  records: {acme-prod_europe-west4_web: {state: Enrolled}}
  history: {acme-prod_europe-west4_web: [{state: Enrolled}]}
  calls: [{step: 1, method: POST, status: 200}]
  logs: [{severity: INFO}]`,

		"count and timing": `
timing: {clusterCreate: 1m}
steps:
  - {cluster: {project: acme-prod, location: europe-west4, name: web}, count: 2, then: 59s,
     expect: {clusters: [{name: web-001, status: PROVISIONING}, {name: web-002}]}}
  - {wait: 1s, expect: {clusters: [{status: RUNNING}, {status: RUNNING}]}}`,

		"dropped events": `
timing: {clusterCreate: 1s}
steps:
  - {events: drop, then: 0s}
  - {cluster: {project: acme-prod, location: europe-west4, name: lost}, then: 2s}
  - {events: deliver, then: 0s}
  - {cluster: {project: acme-prod, location: europe-west4, name: seen}, then: 2s}
expect: {records: {acme-prod_europe-west4_lost: null, acme-prod_europe-west4_seen: {}}}`,

		"a feature's default is replaced, under any of its names": `
  - feature: {project: acme-fleet, name: mesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_MANUAL}}}
steps:
  - feature:
      name: projects/acme-fleet/locations/global/features/servicemesh
      fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}
expect: {features: [{fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}]}`,

		"a given fault stays armed until cleared": `
  - fault: {match: "POST .*memberships", status: 503}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect: {memberships: [], calls: [{method: POST, status: 503}]}
  - {fault: {clear: true}, then: 2h}
expect: {records: {acme-prod_europe-west4_web: {state: Enrolled}}}`,

		"env deploys again, and keeps the settings that it does not name": `
steps:
  - {env: {ENROLLER_READ_ONLY: "true"}, then: 0s}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect: {memberships: [], records: {acme-prod_europe-west4_web: {reason: ReadOnly}}}
  - {env: {ENROLLER_READ_ONLY: ""}, then: 0s}
  - publish: {all: true}
expect: {records: {acme-prod_europe-west4_web: {state: Enrolled}}}`,

		"harmed counts a member once its state has turned": `
  - feature: {project: acme-fleet, name: mesh}
  - policy: {id: mesh, doc: {mode: enforce, match: {all: true}, features: {mesh: {management: automatic}}}}
hub: {unhealthy: [AUTOMATIC]}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, autopilot: {enabled: true}}
    then: 450s
    expect: {harmed: 0, calls: [{method: PATCH}]}
  - {wait: 2m, expect: {harmed: 1}}`,

		"documents, members, projects and secrets": `
  - project: {id: acme-new, number: "300", parent: folders/42}
  - secret: {project: acme-new, name: token, value: one}
  - secret: {project: acme-new, name: token, value: two}
  - member: {project: acme-fleet, location: europe-west4, name: edge-1, labels: {site: a}}
  - document: {path: rejected/x, doc: {at: 2026-01-02T03:04:05Z, n: 1}}
steps:
  - {call: {method: GET, url: "https://secretmanager.googleapis.com/v1/projects/acme-new/secrets/token/versions/2:access"}, then: 0s}
expect:
  memberships: [{labels: {site: a}}]
  rejected: {x: {at: "2026-01-02T03:04:05Z", n: 1}}`,
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := Run(parse(t, acme+text[1:]), Options{}); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAFailedCallFailsTheRun(t *testing.T) {
	result, err := Run(parse(t, acme+`steps:
  - call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/none"}`), Options{})
	if result != nil || err == nil || !strings.Contains(err.Error(), "steps[0], line 10: DELETE") || !strings.Contains(err.Error(), "HTTP 404") {
		t.Errorf("got %v, want the step, its line and the 404", err)
	}
}

func TestEnvRefusesWhatCannotBeDeployed(t *testing.T) {
	for env, want := range map[string]string{
		"{ENROLLER_READ_ONLY: maybe}": "set it to true or false",
		"{ENROLLER_TOPIC: another}":   "cannot change",
	} {
		_, err := Run(parse(t, acme+"steps: [{env: "+env+"}]"), Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("env %s: got %v, want %q", env, err, want)
		}
	}
}

func TestUsageIsTheFunctionsOwn(t *testing.T) {
	s := parse(t, acme+`steps:
  - {document: {path: notes/a, doc: {n: 1}}, then: 0s, expect: {usage: {firestoreReads: 0, firestoreWrites: 0, longestInvocation: 0}}}
  - cluster: {project: acme-prod, location: europe-west4, name: web}`)
	result, err := Run(s, Options{})
	if err != nil {
		t.Fatal(err)
	}
	// One invocation waits for the membership's operation, which takes five seconds.
	if u := result.Usage; u.FirestoreReads == 0 || u.FirestoreWrites == 0 || u.LongestInvocation < 5 || u.LongestInvocation > 60 {
		t.Errorf("usage = %+v, want reads, writes and an invocation of some seconds", u)
	}
}

func TestEveryUnmetExpectIsReported(t *testing.T) {
	result, err := Run(parse(t, acme+"steps: [{then: 0s, expect: {clusters: [{}]}}]\nexpect: {records: {a: {}}}"), Options{})
	unmet, ok := errors.AsType[*ExpectError](err)
	if result == nil || !ok {
		t.Fatalf("got %v, want a result and an ExpectError", err)
	}
	var paths []string
	for _, m := range unmet.Mismatches {
		paths = append(paths, m.Path)
	}
	if diff := cmp.Diff([]string{"steps[0].expect.clusters[0]", "expect.records.a"}, paths); diff != "" {
		t.Error(diff)
	}
}

const fiveClusters = acme + `steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, count: 5}
expect: {records: {acme-prod_europe-west4_web-005: {state: Enrolled}}}`

func TestRunsRepeatExactly(t *testing.T) {
	var runs [2]string
	for i := range runs {
		result, err := Run(parse(t, fiveClusters), Options{Instances: 3, Latency: 50 * time.Millisecond, Seed: 7})
		if err != nil {
			t.Fatal(err)
		}
		data, err := json.MarshalIndent(result, "", " ")
		if err != nil {
			t.Fatal(err)
		}
		runs[i] = string(data)
	}
	if diff := cmp.Diff(runs[0], runs[1]); diff != "" {
		t.Error(diff)
	}
}

func TestTheEnvironmentIsIgnored(t *testing.T) {
	t.Setenv("ENROLLER_READ_ONLY", "true")
	s := parse(t, fiveClusters)
	s.Env["ENROLLER_API_ENDPOINT"] = "not a URL"
	if _, err := Run(s, Options{}); err != nil {
		t.Error(err)
	}
}

func BenchmarkFiveClusters(b *testing.B) {
	s := parse(b, fiveClusters)
	for b.Loop() {
		if _, err := Run(s, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
