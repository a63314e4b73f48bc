package gcp

import (
	"strings"
	"testing"

	"google.golang.org/api/googleapi"

	"github.com/fleet-enroller/enroller/enroll"
)

func TestANameNeverDecidesTheKindOfFault(t *testing.T) {
	ids := []string{
		"web", "rate-limiter", "quota", "limit", "membership", "memberships", "membership-quota", "membership-limit-exceeded",
		"superminute", "persecond", "constraintViolationLimit", "resource_quota",
	}
	values := []string{
		"incompatible operation", "mesh.googleapis.com is not enabled", "hub default service account", "rate limit", "already exists",
		"ALREADY_EXISTS", "too many memberships", "does not match a current membership",
	}
	for _, c := range []struct {
		status int
		// message has NAME where an id may stand, and VALUE where any text may.
		message string
		want    enroll.FaultKind
	}{
		{status: 400, message: "InvalidValueError for field version: for membership projects/1/locations/global/memberships/NAME: too old", want: enroll.Rejected},
		{status: 400, message: "InvalidValueError for field version: unsupported version 1.6.2 for Membership NAME", want: enroll.Rejected},
		{status: 400, message: `InvalidValueError for field membership_specs["projects/1/locations/global/memberships/m"].NAME: is negative`, want: enroll.Rejected},
		{status: 400, message: `InvalidValueError for field policy_dir: "VALUE" is no directory`, want: enroll.Rejected},
		{status: 400, message: `Membership NAME can't take the value 'VALUE', and won't.`, want: enroll.Rejected},
		{status: 400, message: "Workload Identity is not enabled on //container.googleapis.com/projects/p/locations/l/clusters/NAME", want: enroll.Rejected},
		{status: 400, message: "Versioning is not enabled on https://storage.googleapis.com/NAME", want: enroll.Rejected},
		{status: 403, message: "Permission 'gkehub.memberships.get' denied on 'projects/NAME/locations/global/memberships/NAME'", want: enroll.Denied},
		{status: 403, message: `Permission denied on membership NAME, with the label "VALUE".`, want: enroll.Denied},
		{status: 409, message: `unable to queue the operation on "VALUE"`, want: enroll.Busy},
		{status: 429, message: `Too many operations: cluster "NAME" hits the concurrent operations quota 5, please try again later.`, want: enroll.Throttled},
		{status: 429, message: "Quota limit 'RegionalPerProjectMemberships' has been exceeded in project NAME.", want: enroll.OverQuota},
	} {
		for _, id := range ids {
			for _, value := range values {
				message := strings.NewReplacer("NAME", id, "VALUE", value).Replace(c.message)
				if got := Classify(&googleapi.Error{Code: c.status, Message: message, Body: message}, "p"); got.Kind != c.want {
					t.Errorf("kind %d, want %d: %s", got.Kind, c.want, message)
				}
			}
		}
	}
}
