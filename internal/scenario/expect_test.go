package scenario

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		want, got string
		paths     []string
	}{
		{`{"a": 1}`, `{"a": 1.0, "b": 2}`, nil},
		{`{"a": 1, "b": {"c": "1"}, "d": false}`, `{"a": 2, "b": {"c": 1}}`, []string{"x.a", "x.b.c", "x.d"}},
		{`{"a": 9007199254740993}`, `{"a": 9007199254740992}`, []string{"x.a"}},
		{`{"a": null, "b": null}`, `{"b": {}}`, []string{"x.b"}},
		{`{"a": {}, "b": {}}`, `{"a": {"c": 1}}`, []string{"x.b"}},
		{`{"a": [], "b": [], "c": [], "d": []}`, `{"a": [], "c": [1], "d": "text"}`, []string{"x.c", "x.d"}},
		{`{"a": "text", "b": [1]}`, `{"a": ["text"]}`, []string{"x.a", "x.b"}},
		{`[3, 1]`, `[1, 2, 3]`, nil},
		{`[1, 1, 4]`, `[1, 2]`, []string{"x[1]", "x[2]"}},
		{`[{"a": 1}, {"a": 1, "b": 2}]`, `[{"a": 1, "b": 2}, {"a": 1}]`, nil},
	} {
		var paths []string
		for _, m := range Match("x", json.RawMessage(c.want), json.RawMessage(c.got)) {
			paths = append(paths, m.Path)
		}
		if !slices.Equal(paths, c.paths) {
			t.Errorf("%s against %s: mismatches at %v, want %v", c.want, c.got, paths, c.paths)
		}
	}
}
