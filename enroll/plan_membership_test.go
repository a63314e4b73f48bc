package enroll

import "testing"

func TestAMembershipIsGlobalOrInItsClustersRegion(t *testing.T) {
	tests := []struct {
		cluster, chosen string
		want            Reason
	}{
		{cluster: "us-east1", chosen: ""},
		{cluster: "us-east1", chosen: "global"},
		{cluster: "us-east1", chosen: "us-east1"},
		{cluster: "us-east1-b", chosen: "us-east1"},
		{cluster: "us-east1", chosen: "us-east4", want: FleetLocationMismatch},
		{cluster: "europe-west10-a", chosen: "europe-west1", want: FleetLocationMismatch},
	}
	for _, test := range tests {
		in := story{}.input()
		in.Target.Cluster.Location = test.cluster
		in.Desired.Fleet.Location = test.chosen
		checkEqual(t, test.chosen+" for a cluster in "+test.cluster, reasonOf(in.locationMismatch()), test.want)
	}
}
