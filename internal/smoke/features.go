package smoke

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

const noDefault = "The fleet has no default that this cluster can take. This test never sets one."

func (t *Test) featuresPath() string { return "v1/projects/" + t.Fleet + "/locations/global/features" }

func (t *Test) readDefaults(ctx context.Context) error {
	features, err := t.list(ctx, t.featuresPath(), "resources")
	t.defaults = map[string]any{}
	for _, f := range features {
		if def := feature.Lookup(textAt(f, "name")); def != nil && textAt(f, "resourceState", "state") == "ACTIVE" {
			t.defaults[string(def.Name)] = at(f, "fleetDefaultMemberConfig", def.V1Key)
		}
	}
	return err
}

func (t *Test) hasConfigManagement() bool {
	_, enabled := t.defaults[string(feature.ConfigManagement)]
	return enabled
}

// withDefault picks a feature whose default the cluster can take, or nil.
func (t *Test) withDefault() *feature.Definition {
	for _, def := range feature.All {
		if t.defaults[string(def.Name)] != nil && (t.issuer != "" || !def.NeedsWorkloadIdentity) {
			return def
		}
	}
	return nil
}

// readV1 returns our member's entry in a feature, and those of the others.
func (t *Test) readV1(ctx context.Context, def *feature.Definition) (own any, others object, err error) {
	f, err := t.get(ctx, t.featuresPath()+"/"+string(def.Name))
	others, _ = f["membershipSpecs"].(object)
	for key, entry := range others {
		if t.isMember(key) {
			own = entry
			delete(others, key)
		}
	}
	return own, others, err
}

func (t *Test) awaitV1(ctx context.Context, def *feature.Definition, wanted func(spec any) bool) (entry any, waited time.Duration, ok bool, err error) {
	waited, ok, err = t.until(ctx, patience, func() (_ bool, err error) {
		entry, _, err = t.readV1(ctx, def)
		return wanted(at(entry, def.V1Key)), err
	})
	return entry, waited, ok, err
}

// awaitV2 polls the member's v2 list for a feature's entry.
func (t *Test) awaitV2(ctx context.Context, name feature.Name, wanted func(entry any) bool) (entry any, waited time.Duration, ok bool, err error) {
	waited, ok, err = t.until(ctx, patience, func() (bool, error) {
		entries, err := t.list(ctx, "v2/"+t.member+"/features", "membershipFeatures")
		entry = nil
		for _, e := range entries {
			if path.Base(textAt(e, "name")) == string(name) {
				entry = e
			}
		}
		return wanted(entry), err
	})
	return entry, waited, ok, err
}

func (t *Test) tryV2List(ctx context.Context, point string, def *feature.Definition) error {
	_, waited, shown, err := t.awaitV2(ctx, def.Name, func(entry any) bool { return at(entry, "spec", string(def.Name)) != nil })
	if err != nil {
		return fmt.Errorf("list the member's features: %w", err)
	}
	t.judge(point, shown, "Looked for %s for %s.", def.Name, waited)
	return nil
}

func (t *Test) tryInheritance(ctx context.Context) error {
	def := t.withDefault()
	if def == nil {
		t.skip(noDefault, inherits, v2Inherited)
		return nil
	}
	entry, waited, inherited, err := t.awaitV1(ctx, def, func(spec any) bool { return spec != nil })
	if err != nil {
		return fmt.Errorf("read %s: %w", def.Name, err)
	}
	if !inherited {
		t.note(inherits, Observed, "It did not inherit %s within %s.", def.Name, waited)
		t.skip("Nothing was inherited.", v2Inherited)
		return nil
	}
	t.note(inherits, Observed, "It inherited %s after a wait of %s, with origin %s.", def.Name, waited, show(at(entry, "origin")))
	return t.tryV2List(ctx, v2Inherited, def)
}

func (t *Test) tryExplicitWrite(ctx context.Context) error {
	const name = feature.ConfigManagement
	if !t.hasConfigManagement() {
		t.skip("The fleet does not have configmanagement enabled. This test enables no feature.", readLag, serverFills, dropsFalse, explicitOff, explicitOrigin, stateAdvances)
		return nil
	}
	before, _, _, err := t.awaitV2(ctx, name, func(any) bool { return true })
	if err != nil {
		return fmt.Errorf("list the member's features: %w", err)
	}
	// The source format marks this write, so it has to differ from an inherited one.
	sync := func(entry any, field string) any { return at(entry, "spec", string(name), "configSync", field) }
	format := "unstructured"
	if sync(before, "sourceFormat") == format {
		format = "hierarchy"
	}
	spec := object{"configSync": object{"enabled": false, "preventDrift": false, "sourceFormat": format}}
	if err := t.write(ctx, http.MethodPatch, "v2/"+t.member+"/features/"+string(name)+"?updateMask=spec&allowMissing=true", object{"spec": object{string(name): spec}}); err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	entry, waited, seen, err := t.awaitV2(ctx, name, func(entry any) bool { return sync(entry, "sourceFormat") == format })
	if err != nil {
		return fmt.Errorf("read %s back: %w", name, err)
	}
	if !seen {
		t.note(readLag, Differs, "The write succeeded, but did not show within %s.", waited)
		t.skip("The write never showed.", serverFills, dropsFalse, explicitOff, explicitOrigin, stateAdvances)
		return nil
	}
	t.note(readLag, Observed, "The write showed %s after its operation was seen to end.", waited)
	version := at(entry, "spec", string(name), "version")
	t.judge(serverFills, version != nil, "version is %s.", show(version))
	t.note(dropsFalse, Observed, "preventDrift: false reads back as %s.", show(sync(entry, "preventDrift")))
	t.note(explicitOff, Observed, "It reads back as %s.", show(sync(entry, "enabled")))
	t.judge(explicitOrigin, textAt(entry, "spec", "origin", "type") != "FLEET", "origin is %s.", show(at(entry, "spec", "origin")))

	// Both times are the server's, so this machine's clock plays no part.
	written, err := time.Parse(time.RFC3339Nano, textAt(entry, "updateTime"))
	if err != nil {
		return fmt.Errorf("read the updateTime of %s: %w", name, err)
	}
	entry, waited, seen, err = t.awaitV2(ctx, name, func(entry any) bool {
		reported, err := time.Parse(time.RFC3339Nano, textAt(entry, "state", "state", "updateTime"))
		return err == nil && !reported.Before(written)
	})
	if err != nil {
		return fmt.Errorf("read the state of %s: %w", name, err)
	}
	t.judge(stateAdvances, seen, "Written at %s. After %s it is %s.", written.Format(time.RFC3339), waited, show(at(entry, "state", "state", "updateTime")))
	return nil
}

func (t *Test) trySync(ctx context.Context) error {
	def := t.withDefault()
	if def == nil {
		t.skip(noDefault, copiesDefault, mergesByKey, v2Written)
		return nil
	}
	if err := t.sync(ctx, def); err != nil {
		return fmt.Errorf("set %s to the fleet default: %w", def.Name, err)
	}
	return nil
}

func (t *Test) sync(ctx context.Context, def *feature.Definition) error {
	put := func(entry object) error {
		return t.write(ctx, http.MethodPatch, t.featuresPath()+"/"+string(def.Name)+"?updateMask=membershipSpecs", object{"membershipSpecs": object{t.member: entry}})
	}
	own, before, err := t.readV1(ctx, def)
	if err != nil {
		return err
	}
	if own != nil {
		// An entry that was there already would prove nothing.
		if err := put(object{}); err != nil {
			return err
		}
		if _, _, gone, err := t.awaitV1(ctx, def, func(spec any) bool { return spec == nil }); err != nil {
			return err
		} else if !gone {
			t.skip("The member's earlier entry could not be cleared.", copiesDefault, mergesByKey, v2Written)
			return nil
		}
	}
	if err := put(object{"origin": object{"type": "FLEET"}}); err != nil {
		return err
	}
	entry, waited, copied, err := t.awaitV1(ctx, def, func(spec any) bool { return contains(spec, t.defaults[string(def.Name)]) })
	if err != nil {
		return err
	}
	t.judge(copiesDefault, copied, "Compared %s with the default for %s. origin is %s.", def.Name, waited, show(at(entry, "origin")))
	if at(entry, def.V1Key) == nil {
		t.skip("The write never showed.", mergesByKey, v2Written)
		return nil
	}
	_, after, err := t.readV1(ctx, def)
	if err != nil {
		return err
	}
	changed := 0
	for key := range before {
		if show(before[key]) != show(after[key]) {
			changed++
		}
	}
	if len(before) == 0 {
		t.skip("No other member has an entry in "+string(def.Name)+".", mergesByKey)
	} else {
		t.judge(mergesByKey, changed == 0, "%d of %d other entries changed.", changed, len(before))
	}
	return t.tryV2List(ctx, v2Written, def)
}
