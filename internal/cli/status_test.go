package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
)

func TestStatusFiltersAndPutsTroubleFirst(t *testing.T) {
	d := newDeployment(t, acmeEstate)
	const enrolled, blocked = "acme-prod/us-east1/web", "zeta-lab/us-east1/web"
	for flags, want := range map[string][]string{
		"--policy prod":                      {blocked, enrolled},
		"--state enrolled,BLOCKED":           {blocked, enrolled},
		"--state blocked":                    {blocked},
		"--project 300":                      {blocked},
		"--project acme-prod --policy prod":  {enrolled},
		"--project zeta-lab --state waiting": nil,
	} {
		var got []string
		for _, r := range decodedOutput[[]enroll.Record](d, strings.Fields("status "+flags)...) {
			got = append(got, displayName(r.Cluster))
		}
		if !slices.Equal(got, want) {
			t.Errorf("status %s: %v, want %v", flags, got, want)
		}
	}
	wantAll(t, d.exits(exitFailed, "status", "--state", "stuck"), "not a state", "Blocked")
	for _, command := range []string{"status", "history", "explain", "plan"} {
		wantAll(t, d.exits(exitFailed, command, "web"), `2 clusters are named "web"`, enrolled, blocked)
	}
}

func TestHistoryIsOldestFirstWithItsWrites(t *testing.T) {
	d := newDeployment(t, acmeEstate)
	const web = "acme-prod/us-east1/web"
	all := decodedOutput[[]historyEntry](d, "history", web)
	if len(all) < 2 || !all[0].At.Before(all[len(all)-1].At) {
		t.Fatalf("history: %+v", all)
	}
	if last := decodedOutput[[]historyEntry](d, "history", web, "--limit", "1"); len(last) != 1 || last[0].State != enroll.Enrolled {
		t.Errorf("the latest entry: %+v", last)
	}
	wantAll(t, d.exits(0, "history", web), "prod@1", "+ configSync.git.policyDir: one")
	wantAll(t, d.exits(0, "history", "--all", "--output", "csv"), "configSync.git.policyDir,,one", "FleetNotAllowed")
}
