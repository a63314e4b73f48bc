package feature

import (
	"cmp"
	"slices"
)

var (
	configSyncCodes = map[string]Health{"CONFIG_SYNC_ERROR": Error, "CONFIG_SYNC_PENDING": Pending}
	syncCodes       = map[string]Health{
		"PENDING": Pending, "UNREACHABLE": Pending,
		"ERROR": Error, "UNAUTHORIZED": Error,
	}
	installedByConfigSyncCode = map[string]bool{"CONFIG_SYNC_INSTALLED": true, "CONFIG_SYNC_NOT_INSTALLED": false}
	installedBySyncCode       = map[string]bool{"SYNCED": true, "NOT_CONFIGURED": true, "NOT_INSTALLED": false}
)

type stateError struct{ ErrorMessage string }

func configSyncHealth(s *State, r reading) {
	var state struct {
		MembershipSpec Spec
		OperatorState  struct {
			Version string
			Errors  []stateError
		}
		ConfigSyncState struct {
			State     string
			Errors    []stateError
			SyncState struct {
				Code   string
				Errors []stateError
			}
		}
	}
	r.decode(&state)
	sync, echo := state.ConfigSyncState, state.MembershipSpec
	for _, e := range slices.Concat(sync.SyncState.Errors, sync.Errors, state.OperatorState.Errors) {
		s.note(Error, e.ErrorMessage)
	}
	s.note(configSyncCodes[sync.State], "")
	s.note(syncCodes[sync.SyncState.Code], "")
	s.noteInstalled(installedBySyncCode, sync.SyncState.Code)
	s.noteInstalled(installedByConfigSyncCode, sync.State)
	s.Version = cmp.Or(echo.Text(r.def.Version), state.OperatorState.Version)

	wanted := r.def.Position(r.spec) == On
	stopped, _ := r.spec.Get("configSync.stopSyncing")
	// With no source in the spec, the cluster's owner says what to sync.
	mustSync := wanted && r.def.HasSource(r.def.Fields(r.spec)) && stopped != true
	switch {
	case s.Health != "":
		// Google has said what is the matter.
	case wanted && !s.IsInstalled():
		s.note(Pending, notYetInstalled)
	case !wanted && s.IsInstalled():
		s.note(Pending, stillInstalled)
	case mustSync && sync.SyncState.Code != "SYNCED":
		s.note(Pending, "It has not synced from its source yet.")
	case s.Installed != nil:
		s.note(Healthy, "")
	}

	// gcloud's status also shows a member as pending while this block differs from its copy.
	blocks := []Path{"configSync"}
	if echo.Text(r.def.Version) != "" {
		blocks = append(blocks, r.def.Version)
	}
	if wanted {
		s.noteEcho(r, echo, blocks...)
	}
}
