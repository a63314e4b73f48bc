package enroll

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/memberspec"
)

// releasedMemory has every field that release 78ad9d0 stored, in its order. Records like it are in
// users' databases, so do not edit it to make a test pass.
const releasedMemory = `{
	"clusterId": "web-id",
	"claim": "projects/acme/locations/us-east1/memberships/web",
	"hint": "projects/acme/locations/global/memberships/hinted",
	"leftovers": ["projects/acme/locations/us-east1/memberships/old"],
	"uniqueId": "web-uid",
	"joinedAt": "2026-01-05T09:00:00Z",
	"unnamed": ["identityservice"],
	"features": {"configmanagement": {
		"inherited": {"version": "\"1.19.0\""},
		"base": {"version": "\"1.18.0\""},
		"writes": [
			{"sync": true},
			{
				"want": {"configSync.git.policyDir": "\"v1\""},
				"implied": ["configSync.enabled"],
				"secrets": "0b1c2d3e4f5a6b7c8d9e",
				"spec": {"configSync.enabled": "true", "configSync.git.policyDir": "\"v1\""},
				"changed": ["configSync.git.policyDir"],
				"base": {"version": "\"1.18.0\""},
				"confirmed": true
			}
		],
		"pinned": true,
		"writtenAt": "2026-01-05T09:01:00Z",
		"unwellSince": "2026-01-05T09:02:00Z",
		"outcome": "Applied",
		"settled": "aa6ff23038768bcd5f3c"
	}},
	"scopes": {"shop": "prod"},
	"attempts": {"Spec/configmanagement": {
		"digest": "f9b3020adefdc4774edb",
		"requestId": "1e3a9e97-e2e2-40e1-ae63-5acca8a1e2d7",
		"operation": {"name": "operation-1", "api": "gkehub/v2", "secrets": ["projects/acme/secrets/sso/versions/1"]},
		"startedAt": "2026-01-05T09:05:00.5Z",
		"doneAt": "2026-01-05T09:06:00Z",
		"earliestAt": "2026-01-05T09:03:00Z",
		"same": true,
		"unsure": true,
		"started": true,
		"problem": {"state": "Blocked", "reason": "SpecRejected", "message": "Refused.", "fix": "Correct it.", "retryAt": "2026-01-05T15:00:00Z"},
		"failures": 2,
		"failingSince": "2026-01-05T09:04:00Z",
		"lost": 1,
		"step": {"action": "ApplySpec", "feature": "configmanagement", "resource": "web/configmanagement", "summary": "apply configmanagement"}
	}},
	"notBefore": "2026-01-05T09:07:00Z",
	"journal": [{
		"action": "AddIssuer", "resource": "web", "summary": "turn on fleet Workload Identity",
		"changes": [{"field": "authority.issuer", "before": "a", "after": "b"}],
		"operation": "operation-0", "error": "Refused."
	}],
	"retriggers": ["message-1"]
}`

func releasedLedger() ledger { return ledgerOf(Record{Memory: releasedMemory}) }

func TestReleasedMemoryIsStoredAgainAsItWas(t *testing.T) {
	var stored bytes.Buffer
	if err := json.Compact(&stored, []byte(releasedMemory)); err != nil {
		t.Fatal(err)
	}
	checkEqual(t, "memory", ledgerOf(Record{Memory: stored.String()}).into(Record{}).Memory, stored.String())
}

func TestMemoryThatCannotBeReadIsForgotten(t *testing.T) {
	for _, text := range []string{"", "{}", "not JSON", `{"clusterId": "web-id", "attempts": 7}`} {
		l := ledgerOf(Record{Memory: text})
		checkEqual(t, "memory after "+text, l.into(Record{}).Memory, "")
		if l.Features == nil || l.Scopes == nil || l.Attempts == nil {
			t.Errorf("the ledger of %q has a nil map", text)
		}
	}
}

func TestMemoryThatIsTooLargeLosesItsOldestWrites(t *testing.T) {
	var writes []memberspec.Write
	for _, letter := range []string{"a", "b", "c"} {
		writes = append(writes, memberspec.Write{Secrets: strings.Repeat(letter, largestMemory*2/5)})
	}
	l := ledger{Features: map[feature.Name]featureLedger{feature.ServiceMesh: {Memory: memberspec.Memory{Writes: writes}}}}
	var kept []string
	for _, w := range ledgerOf(l.into(Record{})).Features[feature.ServiceMesh].Writes {
		kept = append(kept, w.Secrets[:1])
	}
	checkEqual(t, "writes that are stored", kept, []string{"b", "c"})
	checkEqual(t, "writes left in the ledger", len(l.Features[feature.ServiceMesh].Writes), 3)
}

func TestChangingACloneLeavesTheLedgerAlone(t *testing.T) {
	applyConfigSync := Step{Action: ApplySpec, Feature: feature.ConfigManagement, write: &memberspec.Write{Secrets: "new"}}
	changes := map[string]func(*ledger){
		"a leftover":         func(l *ledger) { l.Leftovers[0] = "changed" },
		"an unnamed default": func(l *ledger) { l.UnnamedDefaults[0] = "changed" },
		"a scope":            func(l *ledger) { l.Scopes["shop"] = "changed" },
		"a message":          func(l *ledger) { l.Retriggers[0] = "changed" },
		"a journal entry":    func(l *ledger) { l.journalEntry(l.Journal[0]).Error = "changed" },
		"sending a spec":     func(l *ledger) { l.noteSending(applyConfigSync, noon, newRequestID) },
		"clearing backoff":   func(l *ledger) { l.clearBackoff("message-2", noon) },
		"a whole plan": func(l *ledger) {
			*l = plan(story{policies(wantsMesh), liveMesh(manualMesh, "FLEET")}.input(), *l).ledger
		},
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			original := releasedLedger()
			clone := original.clone()
			change(&clone)
			checkEqual(t, "the original", original, releasedLedger())
			if clone.into(Record{}).Memory == original.into(Record{}).Memory {
				t.Error("the clone did not change")
			}
		})
	}
}

func TestForCluster(t *testing.T) {
	old := releasedLedger()
	tests := []struct {
		name   string
		ledger ledger
		id     string
		want   ledger
	}{
		{name: "the same cluster keeps all", ledger: old, id: webID, want: old},
		{name: "a cluster that is gone keeps all", ledger: old, id: "", want: old},
		{
			name: "a new cluster keeps what there is to clean up, to record, and not to count twice", ledger: old, id: "second-id",
			want: ledger{ClusterID: "second-id", Leftovers: []string{old.Leftovers[0], old.OwnMembership}, Journal: old.Journal, Retriggers: old.Retriggers},
		},
		{
			name: "a leftover is listed once", ledger: ledger{ClusterID: webID, OwnMembership: "web", Leftovers: []string{"web"}}, id: "second-id",
			want: ledger{ClusterID: "second-id", Leftovers: []string{"web"}},
		},
		{name: "a first cluster has no leftover", id: webID, want: ledger{ClusterID: webID}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { checkEqual(t, "ledger", tt.ledger.forCluster(tt.id), tt.want) })
	}
}

func TestClearBackoff(t *testing.T) {
	keepsGettingLost := attemptThatIs(lost)
	keepsGettingLost.Lost = 2
	tests := []struct {
		name     string
		attempt  attempt
		message  string
		heldBack Reason
	}{
		{name: "a message ends the wait after a refused write", attempt: attemptThatIs(failed), message: "new"},
		{name: "and after lost writes", attempt: keepsGettingLost, message: "new"},
		{name: "but only once", attempt: attemptThatIs(failed), message: "used", heldBack: SpecRejected},
		{name: "an event does not", attempt: attemptThatIs(failed), message: "", heldBack: SpecRejected},
		{name: "an operation is still waited for", attempt: attemptThatIs(running), message: "new", heldBack: OperationPending},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			l := ledger{Retriggers: []string{"used"}, Attempts: map[attemptKey]attempt{applyMesh.key(): tt.attempt}}
			l.clearBackoff(tt.message, noon)
			checkEqual(t, "held back by", reasonOf(heldBackBy(l.Attempts[applyMesh.key()], applyMesh, noon)), tt.heldBack)
			checkEqual(t, "the message would count again", l.isNewRetrigger(tt.message), false)
		})
	}
}

func TestAWriteThatCertainlyFailedIsNotTakenForOurs(t *testing.T) {
	forgetWrite := func(in *Input) {
		l := ledgerOf(in.Last)
		l.forgetFailedWrite(applyMesh)
		in.Last = l.into(in.Last)
	}
	in := story{policies(wantsMesh), sentWithNoAnswer, forgetWrite, later(time.Hour), liveMesh(automaticMesh, "")}.input()
	checkEqual(t, "outcome when someone else makes the same write", purePlan(t, in).Record.Features[feature.ServiceMesh].Outcome, AlreadySet)
}
