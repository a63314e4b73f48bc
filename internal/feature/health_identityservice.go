package feature

var identityServiceCodes = map[string]Health{"OK": Healthy, "ERROR": Error}

func identityServiceHealth(s *State, r reading) {
	var state struct {
		State, FailureReason, InstalledVersion string
		MemberConfig                           Spec
	}
	r.decode(&state)
	s.note(identityServiceCodes[state.State], state.FailureReason)
	if state.State == "OK" {
		s.Installed = new(true)
		s.Version = state.InstalledVersion
	}
	if r.def.Position(r.spec) == On && !s.IsInstalled() {
		s.note(Pending, "")
	}
	s.noteEcho(r, state.MemberConfig, "authMethods")
}
