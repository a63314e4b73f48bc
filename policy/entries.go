package policy

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fleet-enroller/enroller/internal/credential"
)

// This file takes a map or a list apart, in whichever way it was typed.

// entry is one key and value as typed, or one item of a list.
type entry struct {
	key   string
	value any
	typed []string // as in place
}

// spellingUnder quotes the keys that were typed to reach the entry from a block that holds it.
func (e entry) spellingUnder(block *place) string {
	from := min(len(block.typed), len(e.typed)-1)
	return quote(strings.Join(e.typed[from:], "."))
}

// entryList stands for a map while it is being read. Unlike a map, it can hold a key twice.
type entryList []entry

// take separates the entries that spell name from the rest. It drops those that are null.
func (l entryList) take(name string) (taken, rest entryList) {
	for _, e := range l {
		if foldName(e.key) != foldName(name) {
			rest = append(rest, e)
		} else if e.value != nil {
			taken = append(taken, e)
		}
	}
	return taken, rest
}

// has reports whether an entry that is not null spells name.
func (l entryList) has(name string) bool {
	taken, _ := l.take(name)
	return len(taken) > 0
}

// without returns the entries that spell none of names.
func (l entryList) without(names ...string) entryList {
	for _, name := range names {
		_, l = l.take(name)
	}
	return l
}

// liftSpec lifts the fields under spec to stand beside it. One that is in both places is given twice.
func (r *reader) liftSpec(at *place, entries entryList) entryList {
	specs, rest := entries.take("spec")
	for _, spec := range specs {
		inner, _ := r.entries(at.field("spec", spec.typed), spec.value)
		rest = append(rest, inner...)
	}
	return rest
}

// entries returns the keys and values of a map, of pasted JSON or YAML, or of Terraform's one-element list.
func (r *reader) entries(at *place, value any) (entryList, bool) {
	if text, isText := value.(string); isText {
		value = r.pasted(at, text)
		if value == nil {
			return nil, false
		}
	}
	if list := asList(value); len(list) == 1 {
		at = at.retyped(at.typedAt("0"))
		value = list[0]
	}
	switch v := value.(type) {
	case entryList:
		return v, true
	case map[string]any:
		entries := make(entryList, 0, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			entries = append(entries, entry{key: key, value: v[key], typed: at.typedAt(key)})
		}
		return entries, true
	}
	r.fail(at, "this needs a map, but is %s: write a map of fields, or paste one as JSON or YAML", describe(value))
	return nil, false
}

// items returns the items of a list, of pasted JSON or YAML, of comma-separated text, or the one value given.
func (r *reader) items(n *node, at *place, value any) (entryList, bool) {
	if text, isText := value.(string); isText && isPastedList(n, text) {
		value = r.pasted(at, text)
		if value == nil {
			return nil, false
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
		isBlankText := isText && len(splitCommas(text)) == 0
		switch {
		case item == nil || isBlankText:
			r.fail(at.item(i, typed), "this item is empty: give it a value or remove it; an empty list is []")
		case isText && splitsAtCommas(n, text):
			for _, part := range splitCommas(text) {
				items = append(items, entry{value: part, typed: typed})
			}
		default:
			items = append(items, entry{value: item, typed: typed})
		}
	}
	return items, true
}

// isPastedList reports whether text that was typed for the list n is JSON or YAML.
func isPastedList(n *node, text string) bool {
	text = trim(text)
	inBrackets := strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
	return n.isListOfBlocks() || inBrackets || strings.HasPrefix(text, "- ")
}

// splitsAtCommas reports whether text in the list n may stand for several items.
// A password or a PEM block stays whole, so that it is recognised and no piece of it is shown in a message.
func splitsAtCommas(n *node, text string) bool {
	mayHoldSecret := credential.InURL(text) || strings.Contains(text, "-----BEGIN")
	return !n.keepsCommas && !n.isListOfBlocks() && !mayHoldSecret
}
