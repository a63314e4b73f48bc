package feature

import "slices"

// Position says whether a spec has its feature turned on.
type Position int

// The positions.
const (
	Off        Position = iota // the feature is not installed, or is to be removed
	On                         // Google installs it and keeps it running
	HandedOver                 // it may be installed, but is suspended or left to the cluster's owner
)

// switchField is a field that turns a feature on or off.
type switchField struct {
	path Path
	// positions gives the position that each value stands for. Any other value is as if the field were omitted.
	positions map[any]Position
}

// Position reads a whole spec, as it is sent or as Hub shows it. An absent spec is Off.
func (d *Definition) Position(spec Spec) Position {
	if len(spec) == 0 {
		return Off
	}
	return d.positionOfPresent(d.Fields(spec))
}

// PositionOf is Position for a spec that has been flattened, whose source may be only a digest.
func (d *Definition) PositionOf(fields Fields) Position {
	if len(fields) == 0 {
		return Off
	}
	return d.positionOfPresent(fields)
}

func (d *Definition) positionOfPresent(fields Fields) Position {
	if position, stated := d.statedPosition(fields.Spec()); stated {
		return position
	}
	if d.HasSource(fields) {
		return On
	}
	return d.unswitched
}

// HasSource reports whether a flattened spec has anything of a source.
func (d *Definition) HasSource(fields Fields) bool {
	return slices.ContainsFunc(d.sources, func(s Source) bool { return fields.hasValueUnder(s.Path) })
}

// TurnsOff reports whether a spec, or the part of one that policies set, says in so many words that the feature is to be off.
func (d *Definition) TurnsOff(spec Spec) bool {
	position, stated := d.statedPosition(spec)
	return stated && position == Off
}

// statedPosition goes by the first of the feature's switches that the spec sets.
func (d *Definition) statedPosition(spec Spec) (_ Position, stated bool) {
	for _, field := range d.switches {
		value, _ := spec.Get(field.path)
		switch value.(type) {
		case bool, string:
			if position, listed := field.positions[value]; listed {
				return position, true
			}
		}
	}
	return Off, false
}

// StatesPosition reports whether a spec sets one of the feature's switches.
func (d *Definition) StatesPosition(spec Spec) bool {
	_, stated := d.statedPosition(spec)
	return stated
}

// Switch returns the part of a spec that turns its feature on or off.
func (d *Definition) Switch(spec Spec) Spec {
	part := Spec{}
	for _, field := range d.switches {
		if value, set := spec.Get(field.path); set {
			part.Set(field.path, value)
		}
	}
	return part
}

// OffSettings returns the settings that turn the feature off.
func (d *Definition) OffSettings() []Alternative {
	var settings []Alternative
	for _, field := range d.switches {
		for value, position := range field.positions {
			if position == Off {
				settings = append(settings, Alternative{Path: field.path, Value: value})
			}
		}
	}
	return settings
}

// InstallsNothing reports whether a whole spec has the feature off, and all else that it could install.
func (d *Definition) InstallsNothing(spec Spec) bool {
	hasOtherPart := slices.ContainsFunc(d.otherParts, func(path Path) bool { return hasValue(spec, path) })
	return d.Position(spec) == Off && !hasOtherPart
}

// OnlyTurnsOff reports whether a spec turns the feature off, and nothing else on.
func (d *Definition) OnlyTurnsOff(spec Spec) bool { return d.TurnsOff(spec) && d.InstallsNothing(spec) }

// Switched returns a merged spec on or off as wanted means it. One that is turned off has no source, since Hub
// drops a false and the source would then turn it on again. A wanted source with the switch omitted turns it on.
func (d *Definition) Switched(merged, wanted Spec) Spec {
	out := merged.Clone()
	_, namesSource := d.SourceOf(wanted)
	switch {
	case d.TurnsOff(wanted):
		for _, s := range d.sources {
			out.Delete(s.Path)
		}
	case namesSource && d.TurnsOff(merged):
		for _, field := range d.switches {
			out.Delete(field.path)
		}
	}
	return out
}

// Meant returns what policies mean by the fields that they set. A feature that is turned off has no
// source. An empty switch, version or address is an omitted one, since sending it would turn off or upgrade.
func (d *Definition) Meant(wanted Spec) Spec {
	meant := d.Switched(wanted, wanted)
	decisive := []Path{d.Version}
	for _, field := range d.switches {
		decisive = append(decisive, field.path)
	}
	for _, s := range d.sources {
		decisive = append(decisive, s.Address)
	}
	for _, path := range decisive {
		value, _ := meant.Get(path)
		if text, isText := value.(string); isText && isZero(encode(text)) {
			meant.Delete(path)
		}
	}
	return meant
}
