package enroll

import (
	"testing"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestAWaitEndsByItselfOnlyIfAllThatItWaitsForDoes(t *testing.T) {
	const first, second, third feature.Name = "servicemesh", "configmanagement", "policycontroller"
	of := func(name feature.Name, reason Reason, fix string) *problem {
		return &problem{feature: name, Reason: reason, Fix: fix}
	}
	behind := func(name, awaited feature.Name) *problem {
		return &problem{feature: name, Reason: FeatureOrder, awaits: awaited}
	}
	// The first problem of each row is the one that is judged.
	tests := map[string]struct {
		problems []*problem
		want     bool
	}{
		"Google is at work":                   {[]*problem{of("", OperationPending, "")}, true},
		"it has a fix":                        {[]*problem{of(second, FeatureOrder, "Repair it.")}, false},
		"it takes days":                       {[]*problem{of("", MaintenanceExclusion, "")}, false},
		"behind one that is becoming healthy": {[]*problem{behind(second, first)}, true},
		"behind one that is being written":    {[]*problem{behind(second, first), of(first, OperationPending, "")}, true},
		"behind one that is blocked":          {[]*problem{behind(second, first), of(first, FeatureNotEnabled, "Enable it.")}, false},
		"behind a removal that is stuck":      {[]*problem{behind(first, second), of(second, UninstallStuck, "Remove it.")}, false},
		"behind one that waits in vain":       {[]*problem{behind(third, second), of(second, FeatureOrder, "Repair it.")}, false},
		"two behind one that is blocked":      {[]*problem{behind(third, second), behind(second, first), of(first, SpecRejected, "Correct it.")}, false},
		"beside one that is blocked":          {[]*problem{behind(second, first), of(third, SpecRejected, "Correct it.")}, true},
	}
	for name, tt := range tests {
		if got := tt.problems[0].endsByItself(tt.problems); got != tt.want {
			t.Errorf("%s: got %t, want %t", name, got, tt.want)
		}
	}
}
