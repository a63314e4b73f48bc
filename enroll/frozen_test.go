package enroll

import (
	"testing"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestAFrozenPolicyMasksAndWritesNothing(t *testing.T) {
	const wantsManualMesh = "features: {servicemesh: {management: manual}}"
	for _, row := range []struct {
		name   string
		story  story
		steps  []Action
		reason Reason
	}{
		{
			name:  "what it masked is not written",
			story: story{policies(wantsManualMesh + "\nonConflict: overwrite"), frozenPolicy(wantsMesh), liveMesh(automaticMesh, "USER")},
		},
		{
			name:  "what the member has lost of it is not put back",
			story: story{policies(wantsManualMesh), frozenPolicy(wantsMesh)},
		},
		{
			name:  "someone's change to its field is no conflict",
			story: story{policies(wantsManualMesh), frozenPolicy(wantsMesh), liveMesh(manualMesh, "USER")},
		},
		{
			name:  "another policy's feature is written, and not its own",
			story: story{policies(wantsConfigSync), frozenPolicy(wantsMesh)},
			steps: []Action{ApplySpec},
		},
		{
			name:   "its overwrite allows nothing",
			story:  story{policies(wantsMesh), frozenPolicy("onConflict: overwrite"), liveMesh(manualMesh, "USER")},
			reason: FeatureConflict,
		},
		{
			name:   "its enableFeatures allows nothing",
			story:  story{policies(wantsMesh), frozenPolicy("fleet: {enableFeatures: true}"), fleetLacksMesh},
			reason: FeatureNotEnabled,
		},
		{
			name:   "its floor on the version still keeps the cluster unregistered",
			story:  story{unregistered, frozenPolicy(`cluster: {minMasterVersion: "1.40"}`)},
			reason: VersionBelowMinimum,
		},
		{
			name:  "its scopes and containerdConfig are left alone",
			story: story{frozenPolicy(wantsContainerd + "\nfleet: {scopes: [shop]}")},
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			result := purePlan(t, row.story.input())
			checkEqual(t, "steps", actionsOf(result.Steps), row.steps)
			if len(row.steps) == 0 {
				checkEqual(t, "reason", result.Record.Reason, row.reason)
			}
		})
	}
}

func TestAPolicyIsFrozenOnlyWhereItHadReached(t *testing.T) {
	selection := story{frozenPolicy(wantsMesh)}.input().Selection
	setAField := ledger{Features: map[feature.Name]featureLedger{feature.ServiceMesh: {SetBy: map[feature.Path]string{"management": "frozen-1"}}}}

	byRecord := selection.frozenWhereReached(map[string]int64{"frozen-1": 3}, ledger{})
	checkEqual(t, "frozen where the record has its revision", len(byRecord.Frozen), 1)
	checkEqual(t, "the revision that stays", byRecord.Revisions["frozen-1"], 3)
	checkEqual(t, "frozen where it set a field", len(selection.frozenWhereReached(nil, setAField).Frozen), 1)
	checkEqual(t, "frozen elsewhere", len(selection.frozenWhereReached(map[string]int64{"other": 1}, ledger{}).Frozen), 0)
}
