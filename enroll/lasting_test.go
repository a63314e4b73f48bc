package enroll

import (
	"testing"
	"time"
)

func TestLasting(t *testing.T) {
	retrying := newProblem(APIError, "It failed.")
	tests := []struct {
		name    string
		trouble *problem
		fault   *Fault
		lasted  time.Duration
		want    Reason
	}{
		{name: "already exists, briefly", trouble: retrying, fault: &Fault{Kind: Exists}, lasted: 59 * time.Minute, want: APIError},
		{name: "already exists, for an hour", trouble: retrying, fault: &Fault{Kind: Exists}, lasted: time.Hour, want: LastingError},
		{name: "missing, for an hour", trouble: retrying, fault: &Fault{Kind: Missing}, lasted: time.Hour, want: LastingError},
		{name: "busy through a long upgrade", trouble: retrying, fault: &Fault{Kind: Busy}, lasted: 5 * time.Hour, want: APIError},
		{name: "busy for longer", trouble: retrying, fault: &Fault{Kind: Busy}, lasted: 6 * time.Hour, want: LastingError},
		{name: "throttled", trouble: retrying, fault: &Fault{Kind: Throttled}, lasted: 6 * time.Hour, want: LastingError},
		{name: "an outage", trouble: retrying, fault: &Fault{Kind: Transient}, lasted: 6 * time.Hour, want: LastingError},
		{name: "a panic", trouble: newProblem(InternalError, "It failed.").withFix("Report it."), lasted: time.Hour, want: LastingError},
		{name: "what is blocked keeps its reason", trouble: newProblem(PermissionDenied, "No."), fault: &Fault{Kind: Denied}, lasted: 48 * time.Hour, want: PermissionDenied},
	}
	for _, tt := range tests {
		got := lasting(tt.trouble, tt.fault, tt.lasted)
		checkEqual(t, tt.name, got.Reason, tt.want)
		if got.Reason == LastingError && got.Fix == "" {
			t.Errorf("%s: there is no fix", tt.name)
		}
	}
}

func TestTroubleBegan(t *testing.T) {
	now := time.Unix(1e9, 0)
	yesterday := now.Add(-24 * time.Hour)
	for reason, want := range map[Reason]time.Time{LastingError: yesterday, PermissionDenied: now, APIError: now} {
		l := ledger{Attempts: map[attemptKey]attempt{"Register": {Problem: newProblem(reason, "It failed."), FailingSince: yesterday}}}
		checkEqual(t, string(reason), l.troubleBegan(now), want)
	}
}
