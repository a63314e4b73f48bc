package googleapis

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:generate go run gen.go

// schemaText has one message a line: its name, then "field:type" for each
// field, with "!" after an output-only field's name. A type is a JSON type,
// int64, a message name, "=A|B" for an enum, "[]T" for a list or "{}T" for a map.
//
//go:embed schema.txt
var schemaText string

type field struct {
	kind       string
	outputOnly bool
}

var messages = sync.OnceValue(func() map[string]map[string]field {
	all := map[string]map[string]field{}
	for line := range strings.Lines(schemaText) {
		words := strings.Fields(line)
		fields := make(map[string]field, len(words)-1)
		for _, word := range words[1:] {
			name, kind, _ := strings.Cut(word, ":")
			name, outputOnly := strings.CutSuffix(name, "!")
			fields[name] = field{kind, outputOnly}
		}
		all[words[0]] = fields
	}
	return all
})

// keepsZero lists the numbers for which zero differs from unset.
var keepsZero = map[string]bool{"auditIntervalSeconds": true, "constraintViolationLimit": true, "replicaCount": true}

// decode reads a request body as Google does. It refuses what the message's
// schema lacks, and drops output-only fields and default values. blank tells
// whether the body had no fields to begin with.
func decode(body []byte, message string) (o object, blank bool, err error) {
	if len(bytes.TrimSpace(body)) == 0 {
		return object{}, true, nil
	}
	dec := json.NewDecoder(bytes.NewReader(body))
	dec.UseNumber()
	if err := dec.Decode(&o); err != nil {
		return nil, false, badPayload("", "Expected a JSON object: %v.", err)
	}
	if dec.More() {
		return nil, false, badPayload("", "Parsing terminated before end of input.")
	}
	out, err := conformMessage(o, message, "")
	return out, len(o) == 0, err
}

func conformMessage(in object, message, path string) (object, error) {
	fields := messages()[message]
	out := make(object, len(in))
	for _, key := range slices.Sorted(maps.Keys(in)) {
		name := camel(key)
		f, known := fields[name]
		if !known {
			return nil, badPayload(path, "Unknown name %q at '%s': Cannot find field.", key, path)
		}
		if in[key] == nil {
			continue
		}
		v, err := conform(in[key], f.kind, strings.TrimPrefix(path+"."+snake(name), "."))
		if err != nil {
			return nil, err
		}
		if !f.outputOnly && (keepsZero[name] || !isDefault(v, f.kind)) {
			out[name] = v
		}
	}
	return out, nil
}

func isDefault(v any, kind string) bool {
	switch v := v.(type) {
	case object:
		return len(v) == 0 && strings.HasPrefix(kind, "{}")
	case json.Number:
		return v == "0"
	case string:
		return v == "" || kind == "int64" && v == "0" || kind[0] == '=' && strings.HasSuffix(v, "UNSPECIFIED")
	}
	return omitted(v)
}

func conform(v any, kind, path string) (any, error) {
	switch v := v.(type) {
	case []any:
		if item, ok := strings.CutPrefix(kind, "[]"); ok {
			return conformList(v, item, path)
		}
	case object:
		if item, ok := strings.CutPrefix(kind, "{}"); ok {
			return conformMap(v, item, path)
		}
		if messages()[kind] != nil {
			return conformMessage(v, kind, path)
		}
	default:
		if out, ok := conformScalar(v, kind); ok {
			return out, nil
		}
	}
	if kind == "any" {
		return v, nil
	}
	if kind[0] == '=' {
		kind = "enum"
	}
	return nil, badPayload(path, "Invalid value at '%s' (%s), %s", path, kind, encode(v))
}

func conformList(in []any, kind, path string) (out []any, err error) {
	out = make([]any, len(in))
	for i, v := range in {
		if out[i], err = conform(v, kind, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func conformMap(in object, kind, path string) (out object, err error) {
	out = make(object, len(in))
	for i, key := range slices.Sorted(maps.Keys(in)) {
		if out[key], err = conform(in[key], kind, fmt.Sprintf("%s[%d].value", path, i)); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func conformScalar(v any, kind string) (any, bool) {
	text, isText := v.(string)
	number, isNumber := v.(json.Number)
	if isNumber {
		text = number.String()
	}
	switch {
	case kind == "string":
		return text, isText
	case kind == "boolean":
		_, ok := v.(bool)
		return v, ok
	case kind == "int64":
		n, err := strconv.ParseInt(text, 10, 64)
		return strconv.FormatInt(n, 10), err == nil
	case kind == "integer":
		n, err := strconv.ParseInt(text, 10, 32)
		return json.Number(strconv.FormatInt(n, 10)), err == nil
	case kind == "number":
		return number, isNumber
	case kind[0] == '=':
		values := strings.Split(kind[1:], "|")
		// Discovery lists an enum's values in order, without their numbers.
		if n, err := strconv.Atoi(text); isNumber && err == nil && n >= 0 && n < len(values) {
			return values[n], true
		}
		return text, slices.Contains(values, text)
	}
	return nil, false
}

// childKind returns the type of a field or map entry within kind.
func childKind(kind, name string) (string, bool) {
	kind = strings.TrimPrefix(kind, "[]")
	if item, ok := strings.CutPrefix(kind, "{}"); ok {
		return item, true
	}
	if kind == "any" || name == "*" {
		return "any", true
	}
	f, ok := messages()[kind][name]
	return f.kind, ok
}

// knownTo drops the fields of o that another version's message lacks.
func knownTo(message string, o object) object {
	fields := messages()[message]
	for name := range o {
		if _, ok := fields[name]; !ok {
			o = with(o, name, nil)
		}
	}
	return o
}
