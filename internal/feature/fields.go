package feature

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Fields is a spec flattened for comparing and remembering: each field's value as canonical JSON.
// It holds no secret, and long values are digests, so it is safe and small enough for a record.
type Fields map[Path]string

const (
	present       = "{}"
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
			case isBlock:
				if d.isMarker(path) {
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

// canonicalList drops what the server does not give back, and sorts plain lists, which are sets.
func canonicalList(list []any) []any {
	out := make([]any, 0, len(list))
	plain := true
	for _, item := range list {
		if block, ok := item.(map[string]any); ok {
			item, plain = canonicalBlock(block), false
		}
		out = append(out, item)
	}
	if plain {
		slices.SortFunc(out, func(a, b any) int { return strings.Compare(encode(a), encode(b)) })
	}
	return out
}

func canonicalBlock(block map[string]any) map[string]any {
	out := map[string]any{}
	for key, value := range block {
		switch v := value.(type) {
		case map[string]any:
			value = canonicalBlock(v)
		case []any:
			value = canonicalList(v)
		}
		if text := encode(value); !isSecret(key) && !isSealed(key) && !isZero(text) && text != present {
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

// meaning returns what value stands for at path in the spec in: zero and omitted values become the
// server's default, or "".
func (d *Definition) meaning(in Fields, path Path, value string) string {
	switch {
	case value == "false":
		return ""
	case !isZero(value), value == `"0"` && d.keepsZero(path):
		return value
	}
	if def, ok := d.defaults[path]; ok && def.applies(in) {
		return def.value
	}
	return ""
}

// Holds reports whether live has the value want at path, by meaning.
func (d *Definition) Holds(live Fields, path Path, want string) bool {
	have, set := live[path]
	if !set && want == "false" {
		return true // the server drops false
	}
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
		if dropped := live[path] == "" && other[path] == "false"; !dropped && d.meaning(live, path, live[path]) != d.meaning(other, path, other[path]) {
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

// credentials matches user:password@ before a host, and a bare token@ in an HTTP URL.
var credentials = regexp.MustCompile(`(^|[\s"'(=]|\w+://)[\w.%+-]*:(?:[^\s"/0-9][^\s"]*|[0-9]+[^\s"/0-9][^\s"]*|[0-9]*)@|(https?://)[^/\s"]+@`)

// lookalikes matches what has the shape of credentials and is none: an image's digest after its tag,
// and a service account as an IAM member.
var lookalikes = regexp.MustCompile(`@sha(?:256|512):[0-9a-f]+|\bserviceAccount:[\w.+-]+@[\w.-]+\.gserviceaccount\.com`)

// Redact hides credentials inside URLs.
func Redact(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	const hidden = "$1$2***@"
	var b strings.Builder
	done := 0
	for _, span := range lookalikes.FindAllStringIndex(text, -1) {
		b.WriteString(credentials.ReplaceAllString(text[done:span[0]], hidden) + text[span[0]:span[1]])
		done = span[1]
	}
	return b.String() + credentials.ReplaceAllString(text[done:], hidden)
}

// Show spells the value at path for people, without secrets. An unset field is "".
func (s Spec) Show(path Path) string {
	value, ok := s.Get(path)
	if !ok {
		return ""
	}
	if text, ok := value.(string); ok {
		return Redact(text)
	}
	if _, ok := value.(map[string]any); ok {
		return present
	}
	shown := Spec{"value": cloneValue(value)}
	_ = eachField(map[string]any(shown), func(block map[string]any, key string) error {
		if isSecret(key) || isSealed(key) {
			block[key] = "***"
		}
		return nil
	})
	return Redact(encode(shown["value"]))
}
