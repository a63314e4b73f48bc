package smoke

import (
	"context"
	"fmt"
	"slices"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

// withDefaults lists the features whose fleet default the cluster can take.
func (t *Test) withDefaults() []*feature.Definition {
	return slices.DeleteFunc(slices.Clone(t.enabled), func(def *feature.Definition) bool { return t.defaults[def.Name] == nil })
}

// specStep returns a step on our member's entry for a feature.
func (t *Test) specStep(action enroll.Action, def *feature.Definition) enroll.Step {
	return enroll.Step{Action: action, Feature: def.Name, Membership: t.member, Resource: t.member.String() + "/features/" + string(def.Name)}
}

func (t *Test) tryInheritance(ctx context.Context) error {
	seen, err := t.await(ctx, lateLimit, t.withDefaults(), t.readV1, hasSpec)
	if err != nil {
		return err
	}
	for _, def := range t.withDefaults() {
		entry := seen[def.Name]
		if !entry.found {
			t.note(inherits.of(def), Observed, "It did not inherit %s within %s.", def.Name, entry.waited)
			t.skip(def, "Nothing was inherited.", v2Inherited)
			continue
		}
		t.note(inherits.of(def), Observed, "It inherited %s after a wait of %s, with origin %q.", def.Name, entry.waited, entry.Origin)
		if err := t.tryV2List(ctx, v2Inherited, def); err != nil {
			return err
		}
	}
	return nil
}

func (t *Test) tryV2List(ctx context.Context, p point, def *feature.Definition) error {
	entry, err := t.awaitOne(ctx, def, t.readV2, hasSpec)
	if err == nil {
		t.judge(p.of(def), entry.found, "Looked for %s for %s.", def.Name, entry.waited)
	}
	return err
}

// trySync goes on with the next feature when one fails.
func (t *Test) trySync(ctx context.Context) error {
	for _, def := range t.withDefaults() {
		if err := t.sync(ctx, def); err != nil {
			t.fail(ctx, fmt.Errorf("set %s to the fleet default: %w", def.Name, err))
		}
	}
	return nil
}

func (t *Test) sync(ctx context.Context, def *feature.Definition) error {
	isDefault := func(def *feature.Definition, entry enroll.MemberFeature) bool {
		return len(entry.Spec) > 0 && def.Same(def.Fields(entry.Spec), def.Fields(t.defaults[def.Name]))
	}
	cleared, err := t.clearIf(ctx, def, hasSpec)
	if err != nil {
		return err
	}
	if !cleared {
		t.skip(def, notCleared, copiesDefault, mergesByKey, v2Written)
		return nil
	}
	before, err := t.othersEntries(ctx, def)
	if err != nil {
		return err
	}
	if err := t.write(ctx, t.specStep(enroll.SyncToDefault, def)); err != nil {
		return err
	}
	entry, err := t.awaitOne(ctx, def, t.readV1, isDefault)
	if err != nil {
		return err
	}
	t.judge(copiesDefault.of(def), entry.found, "Compared %s with the default for %s. origin is %q.", def.Name, entry.waited, entry.Origin)
	if len(entry.Spec) == 0 {
		t.skip(def, neverShowed, mergesByKey, v2Written)
		return nil
	}
	if err := t.compareOthers(ctx, def, before); err != nil {
		return err
	}
	return t.tryV2List(ctx, v2Written, def)
}

const (
	notCleared  = "The member's earlier entry could not be cleared."
	neverShowed = "The write never showed."
)

// clearIf deletes the member's entry if it is in the way: one that was there already would prove
// nothing about a write. It reports whether the way is clear.
func (t *Test) clearIf(ctx context.Context, def *feature.Definition, inTheWay entryTest) (bool, error) {
	entry, err := t.readV1(ctx, def)
	if err != nil {
		return false, err
	}
	if !inTheWay(def, entry) {
		return true, nil
	}
	after, err := t.remove(ctx, def)
	return after.found, err
}

// remove deletes the member's entry, and waits for it to go.
func (t *Test) remove(ctx context.Context, def *feature.Definition) (sighting, error) {
	err := t.write(ctx, t.specStep(enroll.RemoveSpec, def))
	if err != nil && !isKind(err, enroll.Missing) {
		return sighting{}, err
	}
	return t.awaitOne(ctx, def, t.readV1, hasNoSpec)
}

// othersEntries returns a digest of the entry of each other member that has one, read as a scan reads it.
func (t *Test) othersEntries(ctx context.Context, def *feature.Definition) (map[enroll.MembershipName]string, error) {
	bulk := t.Cloud.Bulk()
	roster, err := bulk.Roster(ctx, t.Fleet, true)
	if err != nil {
		return nil, err
	}
	digests := map[enroll.MembershipName]string{}
	for _, m := range roster.All() {
		entry, err := bulk.MemberFeatureV1(ctx, m.Name, def.Name)
		if err != nil {
			return nil, err
		}
		if m.Name != t.member && len(entry.Spec) > 0 {
			digests[m.Name] = feature.Digest(entry.Spec, entry.Origin)
		}
	}
	return digests, nil
}

func (t *Test) compareOthers(ctx context.Context, def *feature.Definition, before map[enroll.MembershipName]string) error {
	if len(before) == 0 {
		t.skip(def, "No other member has an entry in "+string(def.Name)+".", mergesByKey)
		return nil
	}
	after, err := t.othersEntries(ctx, def)
	if err != nil {
		return err
	}
	changed := 0
	for name, digest := range before {
		if after[name] != digest {
			changed++
		}
	}
	t.judge(mergesByKey.of(def), changed == 0, "%d of %d other entries changed.", changed, len(before))
	return nil
}
