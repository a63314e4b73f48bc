package feature

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Fields is a spec flattened for comparing and remembering: each field's value as canonical JSON.
// It holds no secret, and long values are digests, so it is safe and small enough for a record.
type Fields map[Path]string

const (
	// present is the value of a map that says something by being there.
	present = "{}"
	// longestStored is the length in bytes above which a value is kept as a digest.
	longestStored = 160
)

// Fields flattens spec.
func (d *Definition) Fields(spec Spec) Fields {
	fields := Fields{}
	var walk func(Path, map[string]any)
	walk = func(at Path, block map[string]any) {
		for key, value := range block {
			path := at.Child(key)
			child, isBlock := value.(map[string]any)
			switch {
			case value == nil || slices.Contains(d.refused, path):
				continue
			case isBlock:
				if d.isMeaningfulWhenEmpty(path) {
					fields[path] = present
				}
				walk(path, child)
			default:
				fields[path] = canonical(value)
			}
		}
	}
	walk("", spec)
	return fields
}

// canonical spells a value as records store it. The function recognises its own writes by comparing
// these, so a value that has been stored must keep its spelling in every later version.
func canonical(value any) string {
	if list, ok := value.([]any); ok {
		value = canonicalList(list)
	}
	text := encode(value)
	if len(text) > longestStored || Redact(text) != text {
		return "sha256:" + Digest(text)
	}
	return text
}

// canonicalList drops what the server does not give back. It sorts a list without maps, which is a set.
func canonicalList(list []any) []any {
	out := make([]any, 0, len(list))
	isSet := true
	for _, item := range list {
		if block, isBlock := item.(map[string]any); isBlock {
			item = canonicalBlock(block)
			isSet = false
		}
		out = append(out, item)
	}
	if isSet {
		slices.SortFunc(out, func(a, b any) int { return strings.Compare(encode(a), encode(b)) })
	}
	return out
}

// canonicalBlock drops secrets and empty values from a map inside a list.
func canonicalBlock(block map[string]any) map[string]any {
	out := map[string]any{}
	for key, value := range block {
		switch v := value.(type) {
		case map[string]any:
			value = canonicalBlock(v)
		case []any:
			value = canonicalList(v)
		}
		text := encode(value)
		isEmpty := isZero(text) || text == present
		if !isEmpty && !isSecret(key) && !isSealed(key) {
			out[key] = value
		}
	}
	return out
}

func encode(value any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // a Spec holds JSON values only
	return strings.TrimSuffix(b.String(), "\n")
}

// Digest returns a short, stable hash of JSON-encodable values.
func Digest(values ...any) string {
	sum := sha256.Sum256([]byte(encode(values)))
	return hex.EncodeToString(sum[:10])
}

// isZero reports whether a canonical value is one that the server treats as omitted.
func isZero(value string) bool {
	switch value {
	case "", "false", `""`, "0", `"0"`, "[]", "null":
		return true
	}
	return strings.HasSuffix(value, `_UNSPECIFIED"`)
}

// Paths returns the fields' paths in order.
func (f Fields) Paths() []Path { return slices.Sorted(maps.Keys(f)) }

// Under reports whether any field lies within parent.
func (f Fields) Under(parent Path) bool {
	for path := range f {
		if path.Within(parent) {
			return true
		}
	}
	return false
}

func (f Fields) hasValueUnder(parent Path) bool {
	for path, value := range f {
		if path.Within(parent) && !isZero(value) {
			return true
		}
	}
	return false
}

// Spec puts the fields together again, but for those that are kept only as a digest.
func (f Fields) Spec() Spec {
	spec := Spec{}
	for _, path := range f.Paths() {
		var value any
		if json.Unmarshal([]byte(f[path]), &value) == nil {
			spec.Set(path, value)
		}
	}
	return spec
}
