package enroll

import (
	"testing"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestWhoseAContainerdValueIs(t *testing.T) {
	const domains feature.Path = "privateRegistryAccessConfig.certificateAuthorityDomainConfig"
	registry := func(domain, secret string) feature.Spec {
		spec := feature.Spec{}
		spec.Set(domains, []any{map[string]any{"fqdns": []any{domain}, "gcpSecretManagerCertificateConfig": map[string]any{"secretUri": secret}}})
		return spec
	}
	corp, team, moved := registry("corp", "ca/1"), registry("team", "ca/1"), registry("corp", "ca/2")
	var none *containerdLedger
	wrote := func(spec feature.Spec) *containerdLedger { return none.with(feature.Containerd.Fields(spec)) }
	adopted := &containerdLedger{Agreed: feature.Containerd.Fields(corp)}
	for _, row := range []struct {
		name         string
		ledger       *containerdLedger
		live, wanted feature.Spec
		theirs       bool
	}{
		{name: "an unset field is nobody's", ledger: &containerdLedger{}, wanted: corp},
		{name: "one that we never wrote", ledger: &containerdLedger{}, live: team, wanted: corp, theirs: true},
		{name: "our latest write", ledger: wrote(corp), live: corp, wanted: team},
		{name: "the write before one that did not land", ledger: wrote(corp).with(feature.Containerd.Fields(team)), live: corp, wanted: team},
		{name: "ours, changed by someone since", ledger: wrote(corp), live: team, wanted: corp, theirs: true},
		{name: "adopted, and the policies move its secret", ledger: adopted, live: corp, wanted: moved},
		{name: "adopted, and the policies name another registry", ledger: adopted, live: corp, wanted: team, theirs: true},
		{name: "adopted, and someone else moves its secret", ledger: adopted, live: moved, wanted: corp, theirs: true},
	} {
		t.Run(row.name, func(t *testing.T) {
			checkEqual(t, "theirs", len(row.ledger.theirs(row.live, row.wanted, []feature.Path{domains})) > 0, row.theirs)
		})
	}
}

func TestFormat1sContainerdConfigIsTakenForOurs(t *testing.T) {
	reached := func(in *Input) {
		in.Selection.Revisions = map[string]int64{"policy-1": 2}
		in.Last = Record{ClusterID: webID, State: Enrolled, Revisions: map[string]int64{"policy-1": 2}}
	}
	hasIt := cluster(func(c *Cluster) {
		c.Containerd = feature.Spec{"privateRegistryAccessConfig": map[string]any{"enabled": true}}
	})
	turnsOff := policies("cluster: {allowNodeRecreation: true, containerdConfig: {privateRegistryAccessConfig: {enabled: false}}}")

	upgraded := purePlan(t, story{policies(wantsContainerd), hasIt, reached, recorded, turnsOff}.input())
	checkEqual(t, "steps where the revision had reached the cluster", actionsOf(upgraded.Steps), []Action{UpdateContainerd})
	adopted := purePlan(t, story{policies(wantsContainerd), hasIt, recorded, turnsOff}.input())
	checkEqual(t, "the reason where it was only found in place", adopted.Record.Reason, FeatureConflict)
}
