package revision

import (
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

func TestRequestsFor(t *testing.T) {
	type requests = []enroll.Request
	a := enroll.Target{Cluster: enroll.ClusterName{Project: "acme-prod", Location: "us-east1", Name: "a"}}
	b := enroll.Target{Cluster: enroll.ClusterName{Project: "acme-prod", Location: "us-east1", Name: "b"}}
	summonses := []rollout.Summons{
		{Cluster: rollout.Cluster{Name: "not a cluster's name"}, Why: "wave 1"},
		{Cluster: rollout.Cluster{Name: "projects/acme-prod/locations/us-east1/clusters/b"}, Why: "wave 1"},
	}
	scan := func(policyID string, wanted ...enroll.Request) *Handover {
		return &Handover{Scan: rollout.Scan{Policy: policyID}, Requests: wanted}
	}
	var (
		waveB      = enroll.Request{Target: b, Trigger: "wave 1"}
		scanA      = enroll.Request{Target: a, Trigger: "scan"}
		scanB      = enroll.Request{Target: b, Trigger: "scan"}
		retriggerB = enroll.Request{Target: b, Trigger: "person", Retrigger: "message-1"}
		dryRunB    = enroll.Request{Target: b, Trigger: "person", DryRun: true}
	)
	tests := []struct {
		name     string
		handover *Handover
		want     requests
	}{
		{name: "no scan", want: requests{waveB}},
		{name: "the rollouts' come first, and each cluster once", handover: scan("p", scanA, scanB), want: requests{waveB, scanA}},
		{name: "a sweep says what made the write due", handover: scan("", scanA, scanB), want: requests{scanB, scanA}},
		{name: "a person's message is not lost", handover: scan("p", retriggerB), want: requests{retriggerB}},
		{name: "a dry run cannot use the place", handover: scan("", dryRunB), want: requests{waveB, dryRunB}},
	}
	for _, tt := range tests {
		same(t, tt.name, requestsFor(summonses, tt.handover), tt.want)
	}
}
