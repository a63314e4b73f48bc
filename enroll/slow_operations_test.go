package enroll

import (
	"testing"
	"time"
)

func TestSlowOperations(t *testing.T) {
	tests := []struct {
		name       string
		age, later time.Duration
		asked      Action
		want       bool
	}{
		{"a young operation says nothing", 5 * time.Second, 0, Register, false},
		{"one that outlasts a run is slow", runBudget, time.Minute, Register, true},
		{"other kinds are not", runBudget, time.Minute, ApplySpec, false},
		{"it is forgotten", runBudget, slowRememberedFor, Register, false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var slow slowOperations
			slow.noteRunning(attempt{Step: Step{Action: Register}, StartedAt: ago(tt.age)}, noon)
			checkEqual(t, "slow", slow.includes(tt.asked, fromNow(tt.later)), tt.want)
		})
	}
}
