package feature

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Spec is one feature's settings in the API's JSON form: maps, lists, strings and booleans, with
// 64-bit integers as strings. A nil Spec is an absent one.
type Spec map[string]any

// Path names one field of a Spec. Map keys may hold dots, so build paths with Child.
type Path string

var (
	escapeKey   = strings.NewReplacer("~", "~0", ".", "~1")
	unescapeKey = strings.NewReplacer("~1", ".", "~0", "~")
)

// Child returns the path of key under p.
func (p Path) Child(key string) Path {
	if p == "" {
		return Path(escapeKey.Replace(key))
	}
	return p + "." + Path(escapeKey.Replace(key))
}

// Keys returns the map keys that lead to the field.
func (p Path) Keys() []string {
	keys := strings.Split(string(p), ".")
	for i, key := range keys {
		keys[i] = unescapeKey.Replace(key)
	}
	return keys
}

// Within reports whether p is parent or lies under it.
func (p Path) Within(parent Path) bool {
	return p == parent || len(p) > len(parent) && p[len(parent)] == '.' && p[:len(parent)] == parent
}

// String spells the path for people: a.b["key.with.dots"].
func (p Path) String() string {
	var b strings.Builder
	for i, key := range p.Keys() {
		switch {
		case strings.Contains(key, "."):
			b.WriteString("[" + strconv.Quote(key) + "]")
		case i > 0:
			b.WriteString("." + key)
		default:
			b.WriteString(key)
		}
	}
	return b.String()
}

// Clone returns a deep copy, which is never nil.
func (s Spec) Clone() Spec {
	out := make(Spec, len(s))
	for key, value := range s {
		out[key] = cloneValue(value)
	}
	return out
}

func cloneValue(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return map[string]any(Spec(v).Clone())
	case []any:
		out := make([]any, len(v))
		for i := range v {
			out[i] = cloneValue(v[i])
		}
		return out
	}
	return value
}

// Get returns the value at path.
func (s Spec) Get(path Path) (any, bool) {
	var value any = map[string]any(s)
	for _, key := range path.Keys() {
		parent, _ := value.(map[string]any)
		var ok bool
		if value, ok = parent[key]; !ok {
			return nil, false
		}
	}
	return value, true
}

// Text returns the string at path, or "".
func (s Spec) Text(path Path) string {
	value, _ := s.Get(path)
	text, _ := value.(string)
	return text
}

// Set stores a copy of value at path. An empty map only makes sure that a map is there.
func (s Spec) Set(path Path, value any) {
	keys := path.Keys()
	parent := map[string]any(s)
	block, isBlock := value.(map[string]any)
	for i, key := range keys {
		if i == len(keys)-1 && (!isBlock || len(block) > 0) {
			parent[key] = cloneValue(value)
			return
		}
		child, ok := parent[key].(map[string]any)
		if !ok {
			child = map[string]any{}
			parent[key] = child
		}
		parent = child
	}
}

// Delete removes the field at path, and nothing else.
func (s Spec) Delete(path Path) {
	keys := path.Keys()
	parent := map[string]any(s)
	for _, key := range keys[:len(keys)-1] {
		parent, _ = parent[key].(map[string]any)
	}
	delete(parent, keys[len(keys)-1])
}

// Leaves returns every field that the spec sets. A list is one field, and so is an empty map.
func (s Spec) Leaves() map[Path]any {
	leaves := map[Path]any{}
	var walk func(Path, map[string]any)
	walk = func(at Path, block map[string]any) {
		for key, value := range block {
			if child, ok := value.(map[string]any); ok && len(child) > 0 {
				walk(at.Child(key), child)
			} else if value != nil {
				leaves[at.Child(key)] = value
			}
		}
	}
	walk("", s)
	return leaves
}

// Merge lays over on top of base, field by field. Lists are replaced whole, and of two
// alternatives the one in over replaces the other.
func (d *Definition) Merge(base, over Spec) Spec {
	merged := base.Clone()
	leaves := over.Leaves()
	for _, path := range slices.Sorted(maps.Keys(leaves)) {
		for _, rival := range d.Rivals(path) {
			merged.Delete(rival)
		}
		merged.Set(path, leaves[path])
	}
	return merged
}

// Rivals returns the fields that cannot be set together with path.
func (d *Definition) Rivals(path Path) []Path {
	var rivals []Path
	for _, pair := range d.alternatives {
		for i, side := range pair {
			if path.Within(side) {
				rivals = append(rivals, pair[1-i])
			}
		}
	}
	return rivals
}

// Sendable returns spec as it may be written: without fields that the server no longer accepts,
// and with those that the settings would do nothing without.
func (d *Definition) Sendable(spec Spec) Spec {
	out := spec.Clone()
	for _, path := range d.refused {
		out.Delete(path)
	}
	d.dropEmpty("", out)
	if d.complete != nil {
		d.complete(out)
	}
	return out
}

func (d *Definition) dropEmpty(at Path, block map[string]any) {
	for key, value := range block {
		if child, ok := value.(map[string]any); ok {
			d.dropEmpty(at.Child(key), child)
			if len(child) == 0 && !d.isMarker(at.Child(key)) {
				delete(block, key)
			}
		}
	}
}
