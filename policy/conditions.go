package policy

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	globForm       = regexp.MustCompile(`^[a-z0-9.:*?\[\]^-]+$`)
	folderForm     = regexp.MustCompile(`^[1-9]\d*$`)
	labelKeyForm   = regexp.MustCompile(`^[\pL\pN_./-]+$`)
	labelValueForm = regexp.MustCompile(`^[\pL\pN_.-]*$`)
)

const sayAll = "name some clusters with projects, folders, locations, names, labels or where, or write all: true"

func matchSchema() *node {
	anyOf := func(description string, item *node) *node {
		return &node{Kind: listKind, Description: description, Elem: item, set: true, refine: refuseEmptyList}
	}
	return &node{Kind: blockKind, Description: "Which clusters the policy is for. Every key must hold; within a list, any item.", refine: checkMatch, Fields: map[string]*node{
		"all":       {Kind: boolKind, Description: "Every cluster. It stands alone."},
		"projects":  anyOf("Project ids, globs of ids, or numbers.", &node{Kind: textKind, numeric: true, refine: cleanGlob("projects/", "acme-prod-*")}),
		"folders":   anyOf("Numbers of folders, at any height above the project.", &node{Kind: textKind, numeric: true, refine: cleanFolder}),
		"locations": anyOf("Regions, zones or globs. A region also matches its zones.", &node{Kind: textKind, refine: cleanLocation}),
		"names":     anyOf("Cluster names or globs.", &node{Kind: textKind, refine: cleanGlob("clusters/", "web-*")}),
		"labels":    labelsSchema("Labels that the cluster must all have."),
		"where":     {Kind: textKind, refine: checkWhere, Description: "A CEL condition on the variable cluster."},
	}}
}

func checkMatch(r *reader, at *place, value any) any {
	match := asMap(value)
	if match["all"] == false {
		delete(match, "all")
	}
	if match["all"] == true && len(match) > 1 {
		others := slices.DeleteFunc(slices.Sorted(maps.Keys(match)), func(key string) bool { return key == "all" })
		return r.fail(r.below(at, "all"), "all: true contradicts %s: remove one or the other", strings.Join(others, " and "))
	}
	if len(match) == 0 && !r.broken[at.path] {
		return r.fail(at, "match is empty: %s", sayAll)
	}
	return match
}

func refuseEmptyList(r *reader, at *place, value any) any {
	if len(asList(value)) == 0 && !r.broken[at.path] {
		return r.fail(at, "an empty list could mean no cluster or any: add an item, or remove the field")
	}
	return value
}

func cleanGlob(prefix, example string) func(*reader, *place, any) any {
	return func(r *reader, at *place, value any) any {
		glob := strings.TrimPrefix(strings.ToLower(asText(value)), prefix)
		if _, err := path.Match(glob, ""); err != nil || !globForm.MatchString(glob) || strings.HasPrefix(glob, "^") || strings.Contains(glob, ".*") && !strings.Contains(glob, ":") {
			return r.fail(at, "%s can match nothing: write a name, or a glob with * and ? such as %s; for a regular expression, use where", show(value), example)
		}
		return glob
	}
}

func cleanLocation(r *reader, at *place, value any) any {
	value = cleanGlob("locations/", "europe-*")(r, at, value)
	if location := asText(value); value != nil && !isGlob(location) && !locationForm.MatchString(location) {
		r.warn(at, "%s does not look like a region or a zone, and may match nothing: write one like europe-west4, or a glob like europe-*", quote(location))
	}
	return value
}

func cleanFolder(r *reader, at *place, value any) any {
	folder := strings.TrimPrefix(strings.ToLower(asText(value)), "folders/")
	if !folderForm.MatchString(folder) {
		return r.fail(at, "%s is not a folder's number: write it like 42 or folders/42", show(value))
	}
	return folder
}

func labelsSchema(description string) *node {
	return &node{
		Kind: mapKind, Description: description, prepare: labelPairs, refine: checkLabels,
		Elem: &node{Kind: textKind, numeric: true, prepare: labelValue},
	}
}

// labelPairs reads key=value, alone, with commas or in a list.
func labelPairs(r *reader, at *place, value any) any {
	if text, isText := value.(string); isText && strings.ContainsAny(text, ":{[") {
		if value = r.pasted(at, text); value == nil {
			return nil
		}
	}
	if list := asList(value); asMap(value) != nil || len(list) == 1 && asMap(list[0]) != nil {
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
		pairs = append(pairs, entry{trim(key), text, item.typed})
	}
	return pairs
}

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
		switch text := asText(labels[key]); {
		case !labelKeyForm.MatchString(key) || !labelValueForm.MatchString(text):
			r.fail(r.below(at, key), "no cluster can have this label: write an exact key and value, in letters, digits, - and _; for a pattern, a choice or a negation, use where")
		case key+text != strings.ToLower(key+text):
			r.warn(r.below(at, key), "Google Cloud labels are lower case and are compared exactly, so this matches no GKE cluster: write it in lower case")
		}
	}
	if r.broken[at.path] {
		return nil
	}
	if len(labels) == 0 {
		return r.fail(at, "there are no labels here: add one, or remove the field")
	}
	return labels
}
