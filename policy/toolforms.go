package policy

import "slices"

// This file reads the forms in which gcloud and Terraform write a spec, so that people can paste them.

// unwrapSpec lifts the fields under spec to stand beside it. One that is in both places is given twice.
func unwrapSpec(r *reader, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	specs, rest := entries.take("spec")
	for _, spec := range specs {
		inner, _ := r.entries(at.field("spec", spec.typed), spec.value)
		rest = append(rest, inner...)
	}
	return rest
}

// unwrapApplySpec reads gcloud's apply-spec file, which has the feature under spec.
func unwrapApplySpec(r *reader, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	versions, rest := entries.take("applySpecVersion")
	if len(versions) == 0 {
		return entries
	}
	version, isNumber := numberText(versions[0].value)
	if !isNumber {
		version = trim(asText(versions[0].value))
	}
	if len(versions) > 1 || version != "1" {
		return r.fail(at.field("applySpecVersion", versions[0].typed), "only one applySpecVersion is known: write 1")
	}
	return unwrapSpec(r, at, rest)
}

// nestSource reads gcloud's flat configSync, in which sourceType says whether the fields are git's or oci's.
// It moves those fields into a block of that name. The receiver is the schema of configSync.
func (n *node) nestSource(r *reader, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	sourceTypes, rest := entries.take("sourceType")
	if len(sourceTypes) == 0 {
		return rest
	}
	sourceType := sourceTypes[0]
	name := foldName(asText(sourceType.value))
	isKnown := name == "git" || name == "oci"
	if len(sourceTypes) > 1 || !isKnown {
		r.fail(at.field("sourceType", sourceType.typed), "give sourceType once, as git or oci")
		return rest
	}
	var ofSource, others entryList
	for _, e := range rest {
		if n.Fields[name].nameFor(e.key) != "" {
			ofSource = append(ofSource, e)
		} else {
			others = append(others, e)
		}
	}
	if nested, _ := others.take(name); len(nested) > 0 && len(ofSource) == 0 {
		return others // the source has its own block already
	}
	return append(others, entry{key: name, value: ofSource, typed: sourceType.typed})
}

// namedBlocks turns Terraform's blocks with a name field, and bare names, into the API's map.
func (r *reader) namedBlocks(n *node, at *place, value any) any {
	value = r.decodeIfPasted(at, value)
	if value == nil {
		return nil
	}
	items, ok := r.items(n, at, value)
	if !ok {
		return nil
	}
	blocks := entryList{}
	for i, item := range items {
		if name, isText := item.value.(string); isText {
			blocks = append(blocks, entry{key: trim(name), value: entryList{}, typed: item.typed})
			continue
		}
		entries, ok := r.entries(at.item(i, item.typed), item.value)
		if !ok {
			continue
		}
		names, fields := takeNames(entries, n.keyFields)
		switch {
		case len(names) == 1:
			blocks = append(blocks, entry{key: names[0], value: fields, typed: item.typed})
		case len(names) == 0 && len(items) == 1:
			return fields // it is the API's map already
		default:
			r.fail(at.item(i, item.typed), "each item needs exactly one name: give it in %s", joinWithOr(n.keyFields))
		}
	}
	return blocks
}

// takeNames separates the text that a block has in any of keyFields from its other fields.
func takeNames(block entryList, keyFields []string) (names []string, rest entryList) {
	for _, e := range block {
		name, isText := e.value.(string)
		isKeyField := slices.ContainsFunc(keyFields, func(key string) bool { return foldName(key) == foldName(e.key) })
		if isText && isKeyField {
			names = append(names, trim(name))
		} else {
			rest = append(rest, e)
		}
	}
	return names, rest
}
