package policy

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// entry is one key and value as typed. A list of them can hold a key twice, which a map cannot.
type entry struct {
	key   string
	value any
	typed []string
}

type entryList []entry

// take separates the entries that spell name from the rest. It drops those that are null.
func (l entryList) take(name string) (taken, rest entryList) {
	name = fold(name)
	for _, e := range l {
		if fold(e.key) != name {
			rest = append(rest, e)
		} else if e.value != nil {
			taken = append(taken, e)
		}
	}
	return taken, rest
}

// read returns the clean form of value, or nil if it is omitted or could not be read.
func (r *reader) read(n *node, at *place, value any) any {
	if value == nil {
		return nil
	}
	if n.OutputOnly {
		return r.fail(at, "Google fills this field in, and it cannot be set: remove it")
	}
	if list, isList := value.([]any); isList && len(list) == 0 && n.Kind == blockKind {
		r.warn(at, "an empty list, which is how Terraform shows an absent block, is read as omitted: remove it, or write {} for an empty block")
		return nil
	}
	if n.Deprecated {
		r.warn(at, "%s", deprecation(n.Description))
	}
	if n.prepare != nil {
		if value = n.prepare(r, at, value); value == nil {
			return nil
		}
	}
	switch n.Kind {
	case blockKind:
		value = r.block(n, at, value)
	case mapKind:
		value = r.userMap(n, at, value)
	case listKind:
		value = r.list(n, at, value)
	default:
		value = r.scalar(n, at, value)
	}
	if value != nil && n.refine != nil {
		value = n.refine(r, at, value)
	}
	return value
}

func deprecation(description string) string {
	if _, advice, found := strings.Cut(description, "Deprecated: "); found {
		return "Google has deprecated this field: " + advice
	}
	return "Google has deprecated this field: remove it if you can"
}

// entries returns the keys and values of a map, of pasted JSON or YAML, or of Terraform's one-element list.
func (r *reader) entries(at *place, value any) (entryList, bool) {
	if text, isText := value.(string); isText {
		if value = r.pasted(at, text); value == nil {
			return nil, false
		}
	}
	if list, isList := value.([]any); isList && len(list) == 1 {
		at, value = at.respelt("0"), list[0]
	}
	switch v := value.(type) {
	case entryList:
		return v, true
	case map[string]any:
		entries := make(entryList, 0, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			entries = append(entries, entry{key, v[key], at.typedAt(key)})
		}
		return entries, true
	}
	r.fail(at, "this needs a map, but is %s: write a map of fields, or paste one as JSON or YAML", describe(value))
	return nil, false
}

func (r *reader) block(n *node, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	clean, first := map[string]any{}, map[string]entry{}
	for _, e := range entries {
		name := n.spellings[fold(e.key)]
		if name == "" {
			r.unknownField(n, at, e)
			continue
		}
		if e.value == nil {
			continue
		}
		field := at.field(name, e.typed)
		r.places[field.path] = field
		got := r.read(n.Fields[name], field, e.value)
		if other, twice := first[name]; twice {
			r.fail(field, "this field is given twice, as %s and %s: keep one", spelling(at, other), spelling(at, e))
			delete(clean, name)
			continue
		}
		if first[name] = e; got != nil {
			clean[name] = got
		}
	}
	return clean
}

func spelling(at *place, e entry) string {
	return quote(strings.Join(e.typed[min(len(at.typed), len(e.typed)-1):], "."))
}

// userMap reads a map whose keys are the author's, and are kept exactly.
func (r *reader) userMap(n *node, at *place, value any) any {
	if len(n.keyFields) > 0 {
		if value = r.keyedList(n, at, value); value == nil {
			return nil
		}
	}
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	clean := map[string]any{}
	for _, e := range entries {
		field := at.field(e.key, e.typed)
		r.places[field.path] = field
		_, twice := clean[e.key]
		switch list, isList := e.value.([]any); {
		case e.key == "" || strings.ContainsFunc(e.key, isBlank) || !isPrintable(e.key):
			r.fail(field, "the key %s is empty or has spaces or stray characters, and keys here are kept exactly: retype it", quote(e.key))
		case twice:
			r.fail(field, "this key is given twice: keep one")
		case n.Elem.Kind == blockKind && (e.value == nil || isList && len(list) == 0):
			r.fail(field, "this key has no value: write {} to have it with no settings, or remove it")
		case e.value == nil:
			r.fail(field, "this key has no value: give it one, or remove it")
		default:
			if got := r.read(n.Elem, field, e.value); got != nil {
				clean[e.key] = got
			}
		}
	}
	return clean
}

// keyedList turns Terraform's blocks with a name field, and bare names, into the API's map.
func (r *reader) keyedList(n *node, at *place, value any) any {
	if text, isText := value.(string); isText && strings.ContainsAny(text, ":{[") {
		if value = r.pasted(at, text); value == nil {
			return nil
		}
	}
	items, ok := r.items(n, at, value)
	if !ok {
		return nil
	}
	keyed := entryList{}
	for i, item := range items {
		if name, isText := item.value.(string); isText {
			keyed = append(keyed, entry{trim(name), entryList{}, item.typed})
			continue
		}
		rest, ok := r.entries(at.item(i, item.typed), item.value)
		if !ok {
			continue
		}
		var names []string
		rest = slices.DeleteFunc(rest, func(e entry) bool {
			name, isText := e.value.(string)
			if isText = isText && slices.ContainsFunc(n.keyFields, func(key string) bool { return fold(key) == fold(e.key) }); isText {
				names = append(names, trim(name))
			}
			return isText
		})
		switch {
		case len(names) == 1:
			keyed = append(keyed, entry{names[0], rest, item.typed})
		case len(names) == 0 && len(items) == 1:
			return rest // it is the API's map already
		default:
			r.fail(at.item(i, item.typed), "each item needs exactly one name: give it in %s", either(n.keyFields))
		}
	}
	return keyed
}

// items returns the items of a list, of pasted JSON or YAML, of comma-separated text, or the one value given.
func (r *reader) items(n *node, at *place, value any) (entryList, bool) {
	if text, isText := value.(string); isText {
		text = trim(text)
		ofBlocks := n.Kind == listKind && n.Elem.Kind == blockKind
		if ofBlocks || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
			if value = r.pasted(at, asText(value)); value == nil {
				return nil, false
			}
		}
	}
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var items entryList
	for i, item := range list {
		typed := at.typed
		if isList {
			typed = at.typedAt(strconv.Itoa(i))
		}
		text, isText := item.(string)
		switch {
		case item == nil || isText && len(splitCommas(text)) == 0:
			r.fail(at.item(i, typed), "this item is empty: give it a value or remove it; an empty list is []")
		case !isText || n.commas || n.Kind == listKind && n.Elem.Kind == blockKind || hasCredentials(text) || strings.Contains(text, "-----BEGIN"):
			items = append(items, entry{value: item, typed: typed})
		default:
			for _, part := range splitCommas(text) {
				items = append(items, entry{value: part, typed: typed})
			}
		}
	}
	return items, true
}

func (r *reader) list(n *node, at *place, value any) any {
	items, ok := r.items(n, at, value)
	if !ok {
		return nil
	}
	clean := make([]any, 0, len(items))
	for i, item := range items {
		if got := r.read(n.Elem, at.item(i, item.typed), item.value); got != nil {
			clean = append(clean, got)
		}
	}
	if n.set {
		slices.SortFunc(clean, func(a, b any) int { return cmp.Compare(asText(a), asText(b)) })
		clean = slices.Compact(clean)
	}
	return clean
}

// isBlank covers the zero-width characters that come along when text is copied from a web page.
func isBlank(c rune) bool { return unicode.IsSpace(c) || c == '\u200b' || c == '\ufeff' }

func trim(text string) string { return strings.TrimFunc(text, isBlank) }

// fold reduces a name to what all its spellings share.
func fold(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || c == '-' || isBlank(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}

func splitCommas(text string) []string {
	var parts []string
	for part := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ',' || c == '\n' }) {
		if part = trim(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// These read a clean document, where a value has its field's type or is absent.

func asMap(value any) map[string]any { m, _ := value.(map[string]any); return m }
func asList(value any) []any         { l, _ := value.([]any); return l }
func asText(value any) string        { s, _ := value.(string); return s }
func asInteger(value any) int64      { n, _ := value.(int64); return n }

func asTexts(value any) []string {
	var texts []string
	for _, item := range asList(value) {
		texts = append(texts, asText(item))
	}
	return texts
}
