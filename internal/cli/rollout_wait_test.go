package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// pushed saves the policy of healthyTrio with a directory and a rollout block. The function has not heard of it yet.
func (d *testDeployment) pushed(dir, block string) {
	d.t.Helper()
	text := `{` + inProd + `fleet: {project: acme-fleet}, rollout: {` + block + `}, features: {` + syncOf(dir) + `}}`
	d.exits(0, "policy", "push", "--force", savePolicy(d.t, d.t.TempDir(), "prod.yaml", text))
}

func (d *testDeployment) rolloutWait(limit time.Duration, code int, flags ...string) string {
	d.t.Helper()
	return d.endsWithin(limit, code, append([]string{"rollout", "wait", "prod"}, flags...)...)
}

func TestRolloutWaitFollowsThePushBeforeIt(t *testing.T) {
	d := healthyTrio(t)
	d.pushed("two", "soak: 5m")
	wantAll(t, d.rolloutWait(30*time.Minute, 0), "to go live", "soaking", "The rollout of prod is complete.", "Revision 2")
	d.wantEveryClusterAt(2)
}

func TestRolloutWaitAtAHalt(t *testing.T) {
	for _, onFailure := range []string{"halt", "rollback"} {
		t.Run(onFailure, func(t *testing.T) {
			d := healthyTrio(t)
			block := "soak: 1m, onFailure: " + onFailure
			d.pushed("prdo", block)
			wantAll(t, d.rolloutWait(10*time.Minute, exitNeedsPerson), "Halted", "KNV2004", "policy rollback")
			d.playSteps("{wait: 10m, then: 0s}")
			d.exits(0, "rollout", "resume", "prod")
			d.rolloutWait(10*time.Minute, exitNeedsPerson)
			d.pushed("two", block)
			d.rolloutWait(30*time.Minute, 0)
			d.wantEveryClusterAt(3)
		})
	}
}

func TestRolloutWaitFollowsARollback(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(directoryPolicy("prdo", "10m"))
	d.wantRollout(rollout.Halted, 1)
	d.exits(0, "policy", "rollback", "prod")
	wantAll(t, d.rolloutWait(10*time.Minute, 0), "Revision 3")
}

func TestRolloutWaitDoesNotPassARevisionThatFailedEverywhere(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(directoryPolicy("prdo", "10m"))
	d.wantRollout(rollout.Halted, 1)
	d.pushed("prdo", "maxFailures: 3")
	wantAll(t, d.rolloutWait(30*time.Minute, exitNeedsPerson), "needs a person: Failed.", "3 failed")
}

func TestRolloutWaitDoesNotWaitLongForAHeldClustersAnswer(t *testing.T) {
	d := healthyTrio(t)
	d.clock = d.Sandbox.Clock
	d.playSteps(directoryPolicy("prdo", "10m"))
	d.exits(0, "hold", d.wantRollout(rollout.Halted, 1).Failures[0].Cluster, "--for", "7d", "--reason", "incident")
	d.exits(0, "rollout", "resume", "prod")
	d.rolloutWait(9*time.Minute, exitNeedsPerson)
}

func TestRolloutWaitAtAPauseAndAnApproval(t *testing.T) {
	d := healthyTrio(t)
	d.pushed("two", "paused: true, soak: 1m, stages: [{name: dev, match: {names: [web-001]}}, {name: prod, approval: true}]")
	wantAll(t, d.rolloutWait(3*time.Minute, exitNeedsPerson), "Paused", "enroller rollout resume prod")
	d.exits(0, "rollout", "resume", "prod")
	wantAll(t, d.rolloutWait(10*time.Minute, exitNeedsPerson, "--output", "json"), `"reason": "ApprovalNeeded"`, `"stage": "prod"`, `"sequence": 2`)
	d.playSteps("{events: drop, then: 0s}")
	d.exits(0, "rollout", "approve", "prod", "prod")
	wantAll(t, d.rolloutWait(30*time.Minute, 0), "take in the approval")
	d.wantEveryClusterAt(2)
}

func TestRolloutWaitWaitsForAWindow(t *testing.T) {
	d := healthyTrio(t)
	d.pushed("two", `soak: 1m, window: {from: "09:40", to: "16:00", timeZone: UTC}`)
	wantAll(t, d.rolloutWait(5*time.Minute, exitTimedOut, "--timeout", "5m"), "is not complete after 5m0s", "which opens on")
	d.rolloutWait(time.Hour, 0)
}

func TestRolloutWaitStopsWhereWaitingWillNotHelp(t *testing.T) {
	const held = `{document: {path: holds/acme-prod_us-east1_web-001, doc: {until: "2026-01-06T00:00:00Z", reason: audit}}, then: 0s}`
	edit := func(a, b string) string { return strings.Replace(directoryPolicy("two", "0s"), a, b, 1) }
	for name, c := range map[string]struct {
		steps []string
		says  string
	}{
		"an invalid edit":       {[]string{edit("mode: enforce", "mode: enforce, priority: high")}, "PolicyInvalid"},
		"a held cluster":        {[]string{held, edit("", "")}, "1 OnHold"},
		"a stage without proof": {[]string{held, edit("soak: 5m", "stages: [{name: dev, match: {names: [web-001]}}, {name: prod}]")}, "proof from stage dev"},
		"after no such policy":  {[]string{edit("soak: 5m", "after: [bsae]")}, "bsae, which does not exist"},
		"after no such feature": {[]string{edit("mode: enforce", "mode: enforce, after: {configmanagement: mesh}")}, "On 3 of its clusters"},
	} {
		t.Run(name, func(t *testing.T) {
			d := healthyTrio(t)
			d.playSteps(c.steps...)
			wantAll(t, d.rolloutWait(20*time.Minute, exitNeedsPerson), c.says)
			if name == "a held cluster" {
				d.rolloutWait(time.Minute, 0, "--max-unreached", "1")
			}
		})
	}
}

func TestRolloutWaitFollowsAFeatureThatComesAfterAnother(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(`{feature: {project: acme-fleet, name: policycontroller}, then: 0s}`,
		`{then: 0s, policy: {id: prod, doc: {`+inProd+`fleet: {project: acme-fleet}, rollout: {soak: 0s, waves: [100%]}, after: {configmanagement: policycontroller},
    features: {policycontroller: {policyControllerHubConfig: {installSpec: enabled}}, `+syncOf("two")+`}}}}`)
	d.rolloutWait(30*time.Minute, 0)
	for _, r := range decodedOutput[[]enroll.Record](d, "status") {
		if r.State != enroll.Enrolled || r.Reason != "" || r.Health != feature.Healthy {
			t.Errorf("%s is %s %s, with health %s", r.Cluster, r.State, r.Reason, r.Health)
		}
	}
}

// basePolicy saves a second policy for the clusters of healthyTrio.
func basePolicy(fields, then string) string {
	return `{then: ` + then + `, policy: {id: base, doc: {` + inProd + `fleet: {project: acme-fleet}, ` + fields + `}}}`
}

func TestRolloutWaitGoesOnOnceThePolicyBeforeItIsPutRight(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(basePolicy("priority: 1", "5m"), basePolicy("priority: high", "1m"))
	d.pushed("two", "soak: 1m, after: [base]")
	wantAll(t, d.rolloutWait(3*time.Minute, exitNeedsPerson), "Stuck", "whose latest edit is invalid")
	d.playSteps(basePolicy("priority: 1", "0s"))
	d.rolloutWait(15*time.Minute, 0)
}

func TestRolloutWaitStopsAtAFeatureBehindAnotherPolicysPause(t *testing.T) {
	const addGuard = `features: {policycontroller: {policyControllerHubConfig: {installSpec: enabled}}}, after: {configmanagement: policycontroller}`
	for name, block := range map[string]string{
		"without stages": "soak: 1m",
		"with stages":    "soak: 1m, stages: [{name: dev, match: {names: [web-001]}}, {name: prod}]",
	} {
		t.Run(name, func(t *testing.T) {
			d := healthyTrio(t)
			d.playSteps(`{feature: {project: acme-fleet, name: policycontroller}, then: 0s}`,
				basePolicy("priority: 1, rollout: {soak: 1m, paused: true}, "+addGuard, "5m"))
			d.pushed("two", block)
			wantAll(t, d.rolloutWait(5*time.Minute, exitNeedsPerson), "needs a person: Stuck.", "enroller rollout resume base")
			d.exits(0, "rollout", "resume", "base")
			d.rolloutWait(time.Hour, 0)
			d.wantEveryClusterAt(2)
		})
	}
}

func TestRolloutWaitFollowsAFixThatWaitsForAWindow(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(directoryPolicy("prdo", "10m"))
	d.pushed("two", `soak: 1m, window: {from: "09:45", to: "16:00", timeZone: UTC}`)
	wantAll(t, d.rolloutWait(40*time.Minute, 0), "directory. The write that may mend this is held up: waiting for the window")
	d.wantEveryClusterAt(3)
}

func TestRolloutWaitAsksForTheApprovalOfAFix(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(directoryPolicy("prdo", "10m"))
	d.pushed("two", `soak: 1m, stages: [{name: prod, approval: true}]`)
	wantAll(t, d.rolloutWait(3*time.Minute, exitNeedsPerson, "--output", "json"), `"reason": "ApprovalNeeded"`, `"stage": "prod"`, `"sequence": 3`)
	d.playSteps("{events: drop, then: 0s}")
	d.exits(0, "rollout", "approve", "prod", "prod", "--rollout", "3")
	d.rolloutWait(30*time.Minute, 0)
}

func TestRolloutWaitDoesNotTakeARefusedWritesRetryForAFix(t *testing.T) {
	d := healthyTrio(t)
	d.playSteps(`{fault: {match: "PATCH .*features", status: 400, times: 1000}, then: 0s}`)
	d.pushed("two", `window: {from: "09:00", to: "09:25", timeZone: UTC}`)
	d.playSteps("{wait: 3h, then: 0s}")
	wantAll(t, d.rolloutWait(time.Minute, exitNeedsPerson), "needs a person: Halted.")
}

func TestRolloutWaitStopsAtPoliciesThatHoldEachOtherUp(t *testing.T) {
	firstStage := func(name string) string { return `stages: [{name: first, match: {names: [` + name + `]}}]` }
	window := func(from, to string) string { return `window: {from: "` + from + `", to: "` + to + `", timeZone: UTC}` }
	for name, c := range map[string]struct{ ofProd, ofBase, says string }{
		"stages in opposite orders": {firstStage("web-001"), firstStage("web-002"), "wait for each other"},
		"windows that never meet":   {window("09:00", "12:00"), window("13:00", "16:00"), "never open together"},
	} {
		t.Run(name, func(t *testing.T) {
			d := healthyTrio(t)
			base := func(block string) string {
				return basePolicy(`priority: 1, rollout: {soak: 1m, `+block+`}, features: {configmanagement: {configSync: {git: {syncBranch: next}}}}`, "0s")
			}
			d.playSteps(base(c.ofBase))
			d.pushed("two", "soak: 1m, "+c.ofProd)
			wantAll(t, d.rolloutWait(3*time.Minute, exitNeedsPerson), "needs a person: Stuck.", c.says)
			d.playSteps(base(c.ofProd))
			d.rolloutWait(30*time.Minute, 0)
		})
	}
}
