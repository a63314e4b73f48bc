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
	if position, stated := d.statedPosition(spec); stated {
		return position
	}
	if d.hasSource(spec) {
		return On
	}
	return Off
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

func (d *Definition) hasSource(spec Spec) bool {
	return slices.ContainsFunc(d.sources, func(s source) bool { return s.isIn(spec) })
}
