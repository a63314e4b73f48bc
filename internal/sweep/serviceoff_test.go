package sweep

import (
	"fmt"
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
)

func TestWhereAnAPIIsOff(t *testing.T) {
	acme := enroll.Project{ID: "acme", Number: "100"}
	offIn := func(project string) error {
		return fmt.Errorf("list clusters: %w", &enroll.Fault{Kind: enroll.ServiceOff, Project: project})
	}
	for _, c := range []struct {
		name              string
		listed            enroll.Project
		err               error
		inListed, inQuota bool
	}{
		{name: "no error", listed: acme},
		{name: "another kind of error", listed: acme, err: &enroll.Fault{Kind: enroll.Denied, Project: "900"}},
		{name: "the listed project, by id", listed: acme, err: offIn("acme"), inListed: true},
		{name: "the listed project, by number", listed: acme, err: offIn("100"), inListed: true},
		{name: "another project", listed: acme, err: offIn("900"), inQuota: true},
		{name: "a listed project whose number is not known", listed: enroll.Project{ID: "acme"}, err: offIn("100")},
	} {
		inListed, inQuota := IsServiceOffIn(c.listed, c.err), ServiceOffInQuotaProject(c.listed, c.err) != nil
		if inListed != c.inListed || inQuota != c.inQuota {
			t.Errorf("%s: off in the listed project %t, and in the quota project %t", c.name, inListed, inQuota)
		}
	}
}
