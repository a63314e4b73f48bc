package scenario

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// decoder fills a value from a YAML tree by its json tags. The library's own
// decoding needs yaml tags, and its errors name Go types rather than a fix.
//
// A field tagged scenario:"required" must be written. One tagged
// scenario:"rest" takes the keys that no other field has.
type decoder struct {
	file string
	errs []error
	// topLines gives the line of each of the file's own keys.
	topLines map[string]int
}

func (d *decoder) fail(line int, path, format string, args ...any) {
	if path != "" {
		path += ": "
	}
	d.errs = append(d.errs, fmt.Errorf("%s:%d: %s%s", d.file, line, path, fmt.Sprintf(format, args...)))
}

func (d *decoder) decode(n *yaml.Node, path string, v reflect.Value) {
	n = resolve(n)
	if n.ShortTag() == "!!null" {
		return
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[Duration]():
		duration, err := time.ParseDuration(n.Value)
		if err != nil || duration < 0 {
			d.wrong(n, path, "a duration such as 0s, 10m or 2h")
		}
		v.SetInt(int64(duration))
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.decode(n, path, v.Elem())
	case kind == reflect.Interface:
		d.decodeAny(n, path, v)
	case kind == reflect.Struct:
		d.decodeStruct(n, path, v)
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for _, p := range d.pairs(n, path) {
			d.decodeEntry(p, path, v)
		}
	case kind == reflect.Slice && n.Kind != yaml.SequenceNode:
		d.wrong(n, path, "a list")
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(n.Content), len(n.Content)))
		for i, item := range n.Content {
			d.decode(item, fmt.Sprintf("%s[%d]", path, i), v.Index(i))
		}
	case kind == reflect.String && n.Kind != yaml.ScalarNode:
		d.wrong(n, path, "text (put it in quotes)")
	case kind == reflect.String:
		v.SetString(n.Value) // so a project number needs no quotes
	case kind == reflect.Bool:
		if n.Decode(v.Addr().Interface()) != nil {
			d.wrong(n, path, "true or false")
		}
	default:
		if n.ShortTag() != "!!int" || n.Decode(v.Addr().Interface()) != nil {
			d.wrong(n, path, "a whole number")
		}
	}
}

// decodeAny keeps the type that was written, as Firestore would.
func (d *decoder) decodeAny(n *yaml.Node, path string, v reflect.Value) {
	var value any = n.Value
	switch tag := n.ShortTag(); {
	case n.Kind == yaml.MappingNode:
		value = decodeAs[map[string]any](d, n, path)
	case n.Kind == yaml.SequenceNode:
		value = decodeAs[[]any](d, n, path)
	case tag == "!!bool":
		value = decodeAs[bool](d, n, path)
	case tag == "!!int":
		value = decodeAs[int64](d, n, path)
	case tag == "!!float":
		var f float64
		if n.Decode(&f) != nil || math.IsInf(f, 0) || math.IsNaN(f) {
			d.wrong(n, path, "a finite number")
		}
		value = f
	case tag == "!!timestamp":
		// A bare date stays text: it is more often a label than a time.
		if t, err := time.Parse(time.RFC3339Nano, n.Value); err == nil {
			value = t.UTC()
		}
	}
	v.Set(reflect.ValueOf(value))
}

func decodeAs[T any](d *decoder, n *yaml.Node, path string) (value T) {
	d.decode(n, path, reflect.ValueOf(&value).Elem())
	return value
}

func (d *decoder) decodeEntry(p pair, path string, m reflect.Value) {
	value := reflect.New(m.Type().Elem()).Elem()
	d.decode(p.value, join(path, p.key.Value), value)
	m.SetMapIndex(reflect.ValueOf(p.key.Value).Convert(m.Type().Key()), value)
}

func (d *decoder) decodeStruct(n *yaml.Node, path string, v reflect.Value) {
	fields := map[string]reflect.Value{}
	var required []string
	var rest reflect.Value
	for i := range v.NumField() {
		f := v.Type().Field(i)
		if key := keyOf(f); key != "" {
			fields[key] = v.Field(i)
		}
		switch f.Tag.Get("scenario") {
		case "required":
			required = append(required, keyOf(f))
		case "rest":
			rest = v.Field(i)
		}
	}
	step, isStep := v.Addr().Interface().(*Step)
	if isStep {
		step.Line = n.Line
	}
	for _, p := range d.pairs(n, path) {
		key := p.key.Value
		required = slices.DeleteFunc(required, func(k string) bool { return k == key })
		switch field, known := fields[key]; {
		case isStep && key == "wait" && isBare(p.value):
			// "wait:" only labels a step whose then says how long.
		case isStep && known && key != "expect" && p.value.ShortTag() == "!!null":
			d.fail(p.key.Line, path, "%s has no value; indent its settings under it", key)
		case known:
			if path == "" {
				d.topLines[key] = p.key.Line
			}
			d.decode(p.value, join(path, key), field)
		case rest.IsValid():
			if rest.IsNil() {
				rest.Set(reflect.MakeMap(rest.Type()))
			}
			d.decodeEntry(p, path, rest)
		default:
			d.fail(p.key.Line, path, "unknown key %q; %s", key, suggest(key, keysOf(v.Type())))
		}
	}
	if len(required) > 0 && n.Kind == yaml.MappingNode {
		d.fail(n.Line, path, "add the missing %s", strings.Join(required, " and "))
	}
}

type pair struct{ key, value *yaml.Node }

// pairs lists a map's entries, with those that "<<" merges in.
func (d *decoder) pairs(n *yaml.Node, path string) []pair {
	if n.Kind != yaml.MappingNode {
		d.wrong(n, path, "a map of keys and values")
		return nil
	}
	var own, merged []pair
	seen := map[string]bool{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		p := pair{resolve(n.Content[i]), resolve(n.Content[i+1])}
		switch {
		case p.key.ShortTag() == "!!merge" && p.value.Kind == yaml.SequenceNode:
			for _, source := range p.value.Content {
				merged = append(merged, d.pairs(resolve(source), path)...)
			}
		case p.key.ShortTag() == "!!merge":
			merged = append(merged, d.pairs(p.value, path)...)
		case seen[p.key.Value]:
			d.fail(p.key.Line, path, "the key %q is written twice; keep one", p.key.Value)
		default:
			seen[p.key.Value] = true
			own = append(own, p)
		}
	}
	for _, p := range merged {
		if !seen[p.key.Value] {
			seen[p.key.Value] = true
			own = append(own, p)
		}
	}
	return own
}

func (d *decoder) wrong(n *yaml.Node, path, want string) {
	got := fmt.Sprintf("%q", n.Value)
	switch n.Kind {
	case yaml.MappingNode:
		got = "a map"
	case yaml.SequenceNode:
		got = "a list"
	}
	d.fail(n.Line, path, "write %s, not %s", want, got)
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// isBare reports whether n is null, {} or true.
func isBare(n *yaml.Node) bool {
	return n.ShortTag() == "!!null" || n.Value == "true" || n.Kind == yaml.MappingNode && len(n.Content) == 0
}

func keyOf(f reflect.StructField) string {
	key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	if key == "-" {
		return ""
	}
	return key
}

func keysOf(t reflect.Type) []string {
	var keys []string
	for f := range t.Fields() {
		if key := keyOf(f); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// suggest names the known key that was probably meant, or else all of them.
func suggest(key string, known []string) string {
	distance := func(k string) int { return levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(k)) }
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= 2 {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of " + strings.Join(known, ", ")
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}
