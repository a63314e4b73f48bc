package feature

import (
	"maps"
	"slices"
)

// meaning returns what value stands for at path in the spec in: zero and omitted values become the
// server's default, or "". A false that was written means no default, though the server drops it.
func (d *Definition) meaning(in Fields, path Path, value string) string {
	switch {
	case value == "false":
		return ""
	case !isZero(value):
		return value
	case value == `"0"` && d.keepsZero(path):
		return value
	}
	if def, ok := d.defaults[path]; ok && def.applies(in) {
		return def.value
	}
	return ""
}

// Holds reports whether live has the value want at path, by meaning.
func (d *Definition) Holds(live Fields, path Path, want string) bool {
	have := live[path]
	if want == "[]" {
		return d.meaning(live, path, have) == ""
	}
	return d.meaning(live, path, have) == d.meaning(live, path, want)
}

// Missing returns the fields of want that live does not have.
func (d *Definition) Missing(live, want Fields) []Path {
	var missing []Path
	for _, path := range want.Paths() {
		if !d.Holds(live, path, want[path]) {
			missing = append(missing, path)
		}
	}
	return missing
}

// Has reports whether each field that want sets has an equal value in live.
func (d *Definition) Has(live, want Fields) bool { return len(d.Missing(live, want)) == 0 }

// Differences returns the fields in which live and other differ by meaning. A version that other
// omits is no difference, since the server fills one in.
func (d *Definition) Differences(live, other Fields) []Path {
	all := Fields{}
	maps.Copy(all, live)
	maps.Copy(all, other)
	for path := range d.defaults {
		all[path] = ""
	}
	var paths []Path
	for _, path := range all.Paths() {
		if path == d.Version && isZero(other[path]) {
			continue
		}
		if d.meaning(live, path, live[path]) != d.meaning(other, path, other[path]) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Same reports whether live is a copy of other, but for what the server fills in.
func (d *Definition) Same(live, other Fields) bool { return len(d.Differences(live, other)) == 0 }

// ServerFilled reports whether the field holds just what the server uses when it is omitted.
func (d *Definition) ServerFilled(in Fields, path Path) bool {
	def, ok := d.defaults[path]
	return ok && def.value == in[path]
}

// SaysNothing reports whether a spec has only values that the server treats as omitted.
func (d *Definition) SaysNothing(spec Fields) bool { return d.Same(nil, spec) }

// DigestInV1 digests a spec so that it comes out alike whether it was read through Hub's v1 or its v2.
func (d *Definition) DigestInV1(spec Spec) string {
	fields := d.Fields(spec)
	maps.DeleteFunc(fields, func(path Path, value string) bool {
		return isZero(value) || slices.ContainsFunc(d.OnlyInV2, path.Within)
	})
	return Digest(fields)
}
