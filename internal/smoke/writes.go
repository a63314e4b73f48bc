package smoke

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

// trial is the spec that is written for a feature, and what that does to the cluster.
type trial struct {
	spec   feature.Spec
	effect string
}

type block = map[string]any

// trials has a row for each feature. Each spec needs nothing outside the fleet, and turns its feature off where a spec can.
var trials = map[feature.Name]trial{
	feature.ConfigManagement: {
		// Hub drops the false fields, so only the source format shows that the write arrived.
		spec:   feature.Spec{"configSync": block{"enabled": false, "preventDrift": false, "sourceFormat": "unstructured"}},
		effect: "with Config Sync off",
	},
	feature.IdentityService: {
		spec:   feature.Spec{"authMethods": []any{block{"name": "enroller-smoke", "googleConfig": block{"disable": false}}}},
		effect: "with Google's own sign-in as its only method",
	},
	feature.PolicyController: {
		spec:   feature.Spec{"policyControllerHubConfig": block{"installSpec": "INSTALL_SPEC_NOT_INSTALLED"}},
		effect: "with Policy Controller not installed, which deletes the cluster's constraints",
	},
	feature.ServiceMesh: {
		spec:   feature.Spec{"management": "MANAGEMENT_NOT_INSTALLED"},
		effect: "with the mesh not installed",
	},
}

// showsTrial compares as the function does when it reads a write back.
func showsTrial(def *feature.Definition, entry enroll.MemberFeature) bool {
	return len(entry.Spec) > 0 && def.Has(def.Fields(entry.Spec), def.Fields(trials[def.Name].spec))
}

func (t *Test) writeTrial(ctx context.Context, def *feature.Definition) error {
	step := t.specStep(enroll.ApplySpec, def)
	step.Spec = trials[def.Name].spec
	return t.write(ctx, step)
}

// tryExplicitWrites takes the features through the long waits together. One whose write fails is left behind.
func (t *Test) tryExplicitWrites(ctx context.Context) error {
	var written []*feature.Definition
	for _, def := range t.enabled {
		shown, err := t.tryWrite(ctx, def)
		if err != nil {
			t.fail(ctx, fmt.Errorf("write %s: %w", def.Name, err))
		}
		if shown && err == nil {
			written = append(written, def)
		}
	}
	if err := t.tryStates(ctx, written); err != nil {
		return err
	}
	for _, def := range written {
		entry, err := t.remove(ctx, def)
		if err != nil {
			t.fail(ctx, fmt.Errorf("delete the member's %s entry: %w", def.Name, err))
			continue
		}
		t.judge(removes.of(def), entry.found, "Looked for %s.", entry.waited)
	}
	return nil
}

// tryWrite reports whether the write came to show.
func (t *Test) tryWrite(ctx context.Context, def *feature.Definition) (shown bool, err error) {
	cleared, err := t.clearIf(ctx, def, showsTrial)
	if err != nil {
		return false, err
	}
	if !cleared {
		t.skip(def, notCleared, pointsOf(def)...)
		return false, nil
	}
	if err := t.writeTrial(ctx, def); err != nil {
		return false, err
	}
	entry, err := t.awaitOne(ctx, def, t.readV2, showsTrial)
	if err != nil {
		return false, err
	}
	if !entry.found {
		t.note(readLag.of(def), Differs, "The write succeeded, but did not show within %s.", entry.waited)
		t.skip(def, neverShowed, pointsOf(def)...)
		return false, nil
	}
	t.note(readLag.of(def), Observed, "The write showed %s after its operation was seen to end.", entry.waited)
	t.judge(explicitOrigin.of(def), entry.Origin != "FLEET", "origin is %q.", entry.Origin)
	if def.Name == feature.ConfigManagement {
		t.noteConfigSyncFields(def, entry.Spec)
	}
	entry, err = t.awaitOne(ctx, def, t.readV1, showsTrial)
	if err == nil {
		t.judge(v1Written.of(def), entry.found, "Looked for %s.", entry.waited)
	}
	return true, err
}

func (t *Test) noteConfigSyncFields(def *feature.Definition, spec feature.Spec) {
	show := func(path feature.Path) string { return cmp.Or(spec.Show(path), "absent") }
	t.judge(serverFills.of(def), spec.Text(def.Version) != "", "version is %s.", show(def.Version))
	t.note(dropsFalse.of(def), Observed, "preventDrift: false reads back as %s.", show("configSync.preventDrift"))
	t.note(explicitOff.of(def), Observed, "It reads back as %s.", show("configSync.enabled"))
}

// tryStates waits for each state to settle, and then repeats the write, which leaves the state as it is.
func (t *Test) tryStates(ctx context.Context, written []*feature.Definition) error {
	// Until Hub reports again, the state is that of the spec before, and may be healthy by chance.
	if len(written) > 0 {
		if err := t.Clock.Sleep(ctx, lateLimit); err != nil {
			return err
		}
	}
	isHealthy := func(_ *feature.Definition, entry enroll.MemberFeature) bool {
		return entry.State.Health == feature.Healthy
	}
	settled, err := t.await(ctx, stateLimit-lateLimit, written, t.readV2, isHealthy)
	if err != nil {
		return err
	}
	var repeated []*feature.Definition
	for _, def := range written {
		entry := settled[def.Name]
		finding := strings.TrimSpace(fmt.Sprintf("%s. %s", cmp.Or(entry.State.Health, "absent"), feature.Redact(entry.State.Message)))
		t.judge(stateFollows.of(def), entry.found, "After %s it is %s", lateLimit+entry.waited, finding)
		if !entry.found {
			t.skip(def, "The state never settled.", stateAdvances)
			continue
		}
		if err := t.writeTrial(ctx, def); err != nil {
			t.fail(ctx, fmt.Errorf("write %s again: %w", def.Name, err))
			continue
		}
		repeated = append(repeated, def)
	}
	// Both times are the server's, so this machine's clock plays no part.
	hasMoved := func(def *feature.Definition, entry enroll.MemberFeature) bool {
		return entry.State.UpdatedAt.After(settled[def.Name].State.UpdatedAt)
	}
	after, err := t.await(ctx, lateLimit, repeated, t.readV2, hasMoved)
	if err != nil {
		return err
	}
	for _, def := range repeated {
		entry := after[def.Name]
		if entry.found {
			t.note(stateAdvances.of(def), Observed, "It moved within %s of waiting, after a write that left the state equal.", entry.waited)
		} else {
			t.note(stateAdvances.of(def), Observed, "It stayed at %s for %s after a write that left the state equal.", entry.State.UpdatedAt.Format(time.RFC3339), entry.waited)
		}
	}
	return nil
}
