package enroll

import "testing"

func TestWhichOmissionIsARollback(t *testing.T) {
	for _, row := range []struct {
		name     string
		omission omission
		want     bool
	}{
		{name: "an edit to something new"},
		{name: "an edit back", omission: omission{goesBack: true}, want: true},
		{name: "a policy that worked has gone", omission: omission{goesBack: true, policyGone: true}},
		{name: "a policy that never worked has gone", omission: omission{goesBack: true, policyGone: true, presentNeverHealthy: true}, want: true},
		{name: "a policy has gone, with nothing to go back to", omission: omission{policyGone: true, presentNeverHealthy: true}},
	} {
		checkEqual(t, row.name, row.omission.isRollback(), row.want)
	}
}
