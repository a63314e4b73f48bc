package cli

import (
	"strings"
	"testing"
)

func TestAProjectThatIsShutDownIsNoFailureToRead(t *testing.T) {
	const shutDown = "  - {project: {id: acme-prod, state: DELETE_REQUESTED}, then: 70m}\n"
	named := strings.Replace(doctorWorld, `match: {folders: ["42"]}`, "match: {projects: [acme-prod]}", 1)
	tests := []struct{ name, world, command, want string }{
		{name: "doctor, in a folder", world: doctorWorld, command: "doctor", want: "Problems: 0. Warnings: 0."},
		{name: "doctor, named by a policy", world: named, command: "doctor", want: "Problems: 0. Warnings: 1."},
		{name: "status", world: doctorWorld, command: "status", want: "ProjectShutDown"},
		{name: "plan", world: doctorWorld, command: "plan", want: "0 unreadable"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			d := newDeployment(t, test.world+shutDown)
			stdout, stderr, code := d.runCheck(t.Context(), d.Sandbox.Clock, test.command)
			if code != 0 || strings.Contains(stdout+stderr, "Permission denied") {
				t.Errorf("exit %d, want 0 and no refusal:\n%s%s", code, stdout, stderr)
			}
			wantAll(t, stdout, test.want)
		})
	}
}
