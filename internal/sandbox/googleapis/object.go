package googleapis

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"
)

// object is a JSON message. Objects are shared freely once stored, so changes
// go through with, which copies.
type object = map[string]any

// lazy is a costly part of a response, built only as far as the caller's field
// mask selects it.
type lazy func(selection) object

func (l lazy) MarshalJSON() ([]byte, error) { return encode(l(nil)), nil }

// at returns the value at a dotted path, or nil.
func at(o object, path string) any {
	for {
		key, rest, nested := strings.Cut(path, ".")
		if !nested {
			return o[key]
		}
		o, _ = o[key].(object)
		path = rest
	}
}

func objectAt(o object, path string) object { v, _ := at(o, path).(object); return v }
func textAt(o object, path string) string   { v, _ := at(o, path).(string); return v }
func listAt(o object, path string) []any    { v, _ := at(o, path).([]any); return v }
func has(o object, path string) bool        { return at(o, path) != nil }

// with returns a copy of o that has v at the dotted path. A nil v removes it.
func with(o object, path string, v any) object {
	if child, ok := v.(object); ok && child == nil {
		v = nil
	}
	if v == nil && !has(o, path) {
		return o
	}
	out := make(object, len(o)+1)
	maps.Copy(out, o)
	switch key, rest, nested := strings.Cut(path, "."); {
	case nested:
		out[key] = with(objectAt(o, key), rest, v)
	case v == nil:
		delete(out, key)
	default:
		out[key] = v
	}
	return out
}

// withDefault is with, unless the path already has a value.
func withDefault(o object, path string, v any) object {
	if has(o, path) {
		return o
	}
	return with(o, path, v)
}

// overlay returns base with the fields of top, leaving out those that Google's
// JSON omits: empty text, false, empty lists and absent messages.
func overlay(base, top object) object {
	out := make(object, len(base)+len(top))
	maps.Copy(out, base)
	for key, v := range top {
		if !omitted(v) {
			out[key] = v
		}
	}
	return out
}

func sparse(o object) object { return overlay(nil, o) }

func omitted(v any) bool {
	switch v := v.(type) {
	case nil:
		return true
	case string:
		return v == ""
	case bool:
		return !v
	case []any:
		return len(v) == 0
	case object:
		return v == nil
	}
	return false
}

// encode renders JSON with sorted keys.
func encode(v any) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err) // only JSON's own types are ever stored
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

// camel turns a proto field name into its JSON name.
func camel(name string) string {
	if !strings.Contains(name, "_") {
		return name
	}
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		if word == "" {
			return name
		}
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// snake turns a JSON field name into the proto name that errors use.
func snake(name string) string {
	var b strings.Builder
	for _, c := range name {
		if 'A' <= c && c <= 'Z' {
			b.WriteByte('_')
			c += 'a' - 'A'
		}
		b.WriteRune(c)
	}
	return b.String()
}
