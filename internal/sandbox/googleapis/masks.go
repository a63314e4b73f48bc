package googleapis

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// selection is a parsed partial-response mask. nil selects everything.
type selection map[string]selection

// parseSelection reads "a,b/c,d.e,f(g,h)" and checks it against a message.
func parseSelection(text, message string) (selection, error) {
	if text == "" {
		return nil, nil
	}
	sel := selection{}
	if !sel.add(strings.ReplaceAll(text, " ", ""), message) {
		return nil, invalid("Request contains an invalid argument.").with(badRequest("fields",
			"Error expanding 'fields' parameter. Cannot find matching fields for path '"+text+"'."))
	}
	return sel, nil
}

func (sel selection) add(list, kind string) bool {
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			if !sel.addPath(list[start:i], kind) {
				return false
			}
			start = i + 1
		}
	}
	return depth == 0 && sel.addPath(list[start:], kind)
}

func (sel selection) addPath(path, kind string) bool {
	name, rest := path, ""
	end := strings.IndexAny(path, "/.(")
	if end >= 0 {
		name, rest = path[:end], path[end+1:]
		if path[end] == '(' {
			rest = strings.TrimSuffix(rest, ")")
		}
	}
	if !strings.HasPrefix(kind, "{}") {
		name = camel(name)
	}
	kind, ok := childKind(kind, name)
	if !ok || name == "" {
		return false
	}
	if end < 0 {
		sel[name] = nil
		return true
	}
	child, seen := sel[name]
	if child == nil {
		child = selection{}
	}
	if !seen {
		sel[name] = child
	}
	return child.add(rest, kind)
}

func (sel selection) wants(name string) bool {
	_, named := sel[name]
	_, all := sel["*"]
	return sel == nil || named || all
}

func (sel selection) apply(v any) any {
	if sel == nil {
		return v
	}
	switch v := v.(type) {
	case lazy:
		return sel.apply(v(sel))
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = sel.apply(item)
		}
		return out
	case object:
		out := object{}
		for key, item := range v {
			child, ok := sel[key]
			if !ok {
				child, ok = sel["*"]
			}
			if ok {
				out[key] = child.apply(item)
			}
		}
		return out
	}
	return v
}

// updateMask returns the request's mask as dotted JSON paths, each under one
// of the fields that can be updated. "*" stands for all of those.
func (r *request) updateMask(updatable ...string) ([]string, error) {
	text := r.param("updateMask")
	switch text {
	case "":
		return nil, invalidField("update_mask", "update_mask is required")
	case "*":
		return updatable, nil
	}
	var paths []string
	for path := range strings.SplitSeq(text, ",") {
		names, kind := strings.Split(path, "."), r.route.body
		for i := range names {
			names[i] = camel(names[i])
			var ok bool
			if kind, ok = childKind(kind, names[i]); !ok || !slices.Contains(updatable, names[0]) {
				return nil, invalidField("update_mask", "path %q does not name a field that can be updated", path)
			}
		}
		paths = append(paths, strings.Join(names, "."))
	}
	return paths, nil
}

// patch copies the masked fields. One that the body lacks is cleared.
func patch(current, body object, paths []string) object {
	for _, path := range paths {
		current = with(current, path, at(body, path))
	}
	return current
}

// page lists items in key order under the given field, from the request's page
// token on. A defaultSize of zero means that all are returned unless the caller
// asks for fewer. render may return nil to leave an item out.
func page[T any](r *request, listField string, defaultSize int, items map[string]T, render func(T) object) (object, error) {
	size, err := strconv.Atoi(cmp.Or(r.param("pageSize"), "0"))
	if err != nil || size < 0 {
		return nil, invalidField("page_size", "must be a number that is not negative")
	}
	size = cmp.Or(size, defaultSize, len(items))
	last, err := base64.RawURLEncoding.DecodeString(r.param("pageToken"))
	if err != nil {
		return nil, invalidField("page_token", "invalid page token")
	}
	var list []any
	var next, previous string
	for _, key := range slices.Sorted(maps.Keys(items)) {
		if key <= string(last) {
			continue
		}
		if len(list) == size {
			next = base64.RawURLEncoding.EncodeToString([]byte(previous))
			break
		}
		if item := render(items[key]); item != nil {
			list, previous = append(list, item), key
		}
	}
	return sparse(object{listField: list, "nextPageToken": next}), nil
}
