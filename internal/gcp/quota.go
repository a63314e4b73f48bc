package gcp

// Google's default quotas of memberships in one fleet.
const (
	GlobalMembershipQuota   = 250
	RegionalMembershipQuota = 50
)

// DefaultMembershipQuota returns how many memberships a fleet may have in a location, unless its quota was raised.
func DefaultMembershipQuota(location string) int {
	if location == "global" {
		return GlobalMembershipQuota
	}
	return RegionalMembershipQuota
}
