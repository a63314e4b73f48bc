package policy

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	labelKeyForm   = regexp.MustCompile(`^[\pL\pN_./-]+$`)
	labelValueForm = regexp.MustCompile(`^[\pL\pN_.-]*$`)
)

func labelsSchema(description string) *node {
	return &node{
		Kind: mapKind, Description: description, prepare: labelPairs, check: checkLabels,
		Elem: &node{Kind: textKind, allowsNumber: true, prepare: labelValue},
	}
}

// labelPairs reads key=value, alone, with commas or in a list.
func labelPairs(r *reader, at *place, value any) any {
	value = r.decodeIfPasted(at, value)
	if value == nil {
		return nil
	}
	list := asList(value)
	isMapInList := len(list) == 1 && asMap(list[0]) != nil
	if asMap(value) != nil || isMapInList {
		return value
	}
	items, ok := r.items(&node{}, at, value)
	if !ok {
		return nil
	}
	pairs := entryList{}
	for _, item := range items {
		key, text, isPair := strings.Cut(asText(item.value), "=")
		if !isPair {
			r.fail(at, "%s is not a label: write key=value, or a map of keys to values", show(item.value))
			continue
		}
		pairs = append(pairs, entry{key: trim(key), value: text, typed: item.typed})
	}
	return pairs
}

// labelValue reads a boolean as text, since YAML makes one of an unquoted true, and refuses a list.
func labelValue(r *reader, at *place, value any) any {
	switch v := value.(type) {
	case bool:
		return strconv.FormatBool(v)
	case []any:
		return r.fail(at, `a label has one value: give one, or use where, as in cluster.labels.env in ["prod", "staging"]`)
	}
	return value
}

func checkLabels(r *reader, at *place, value any) any {
	labels := asMap(value)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		text := asText(labels[key])
		switch {
		case !labelKeyForm.MatchString(key) || !labelValueForm.MatchString(text):
			r.fail(r.below(at, key), "no cluster can have this label: write an exact key and value, in letters, digits, - and _; for a pattern, a choice or a negation, use where")
		case key+text != strings.ToLower(key+text):
			r.warn(r.below(at, key), "Google Cloud labels are lower case and are compared exactly, so this matches no GKE cluster: write it in lower case")
		}
	}
	if r.hasErrors[at.path] {
		return nil
	}
	if len(labels) == 0 {
		return r.fail(at, "there are no labels here: add one, or remove the field")
	}
	return labels
}
