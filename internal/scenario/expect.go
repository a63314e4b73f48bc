package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// A Mismatch is one place where the result is not what a scenario expects.
type Mismatch struct {
	Path    string
	Message string
}

func (m Mismatch) String() string { return m.Path + ": " + m.Message }

// ExpectError lists every expectation that did not hold.
type ExpectError struct{ Mismatches []Mismatch }

func (e *ExpectError) Error() string {
	var b strings.Builder
	b.WriteString("the result is not as expected:")
	for _, m := range e.Mismatches {
		b.WriteString("\n  " + m.String())
	}
	return b.String()
}

// Match checks that want is a part of got, both taken as JSON. A map's listed
// keys must match, and a null one must be absent. Each element of a list must
// match a different element, in any order; an empty list must be empty or
// absent. Paths begin with root.
func Match(root string, want, got any) []Mismatch {
	w, err := asJSON(want)
	if err != nil {
		return mismatch(root, "the expectation is not JSON: %v", err)
	}
	g, err := asJSON(got)
	if err != nil {
		return mismatch(root, "the result is not JSON: %v", err)
	}
	return match(root, w, g)
}

func asJSON(v any) (tree any, err error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&tree)
	return tree, err
}

func match(path string, want, got any) []Mismatch {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			var all []Mismatch
			for _, key := range slices.Sorted(maps.Keys(want)) {
				all = append(all, match(join(path, key), want[key], got[key])...)
			}
			return all
		}
	case []any:
		if list, ok := got.([]any); len(want) == 0 && (got == nil || ok && len(list) == 0) {
			return nil
		} else if ok && len(want) > 0 {
			return matchList(path, want, list)
		}
	case json.Number:
		if got, ok := got.(json.Number); ok && sameNumber(want, got) {
			return nil
		}
	default:
		if want == got {
			return nil
		}
	}
	return mismatch(path, "want %s, got %s", show(want), show(got))
}

// matchList pairs elements by augmenting paths: taking the first fit could give
// a loose expectation the only element that suits a stricter one.
func matchList(path string, want, got []any) []Mismatch {
	fits := make([][]int, len(want))
	for w := range want {
		for g := range got {
			if len(match("", want[w], got[g])) == 0 {
				fits[w] = append(fits[w], g)
			}
		}
	}
	takenBy := map[int]int{}
	var place func(w int, tried map[int]bool) bool
	place = func(w int, tried map[int]bool) bool {
		for _, g := range fits[w] {
			if tried[g] {
				continue
			}
			tried[g] = true
			if other, taken := takenBy[g]; !taken || place(other, tried) {
				takenBy[g] = w
				return true
			}
		}
		return false
	}

	var all []Mismatch
	for w := range want {
		at := fmt.Sprintf("%s[%d]", path, w)
		switch {
		case place(w, map[int]bool{}):
		case len(fits[w]) > 0:
			all = append(all, mismatch(at, "want one more %s; the %d that match are taken by other expected elements", show(want[w]), len(fits[w]))...)
		default:
			all = append(all, mismatch(at, "none of the %d elements matches %s%s", len(got), show(want[w]), nearest(want[w], got))...)
		}
	}
	return all
}

// nearest describes how the most similar element differs.
func nearest(want any, got []any) string {
	var best []Mismatch
	for g := range got {
		if differences := match(fmt.Sprintf("[%d]", g), want, got[g]); best == nil || len(differences) < len(best) {
			best = differences
		}
	}
	if len(best) == 0 {
		return ""
	}
	return "; nearest is " + best[0].String()
}

func sameNumber(a, b json.Number) bool {
	x, okX := new(big.Rat).SetString(a.String())
	y, okY := new(big.Rat).SetString(b.String())
	return okX && okY && x.Cmp(y) == 0
}

func mismatch(path, format string, args ...any) []Mismatch {
	return []Mismatch{{path, fmt.Sprintf(format, args...)}}
}

func show(v any) string {
	if v == nil {
		return "nothing"
	}
	data, _ := json.Marshal(v) // v was decoded from JSON
	const limit = 240
	if len(data) > limit {
		return strings.ToValidUTF8(string(data[:limit]), "") + "..."
	}
	return string(data)
}
