package policy

import (
	"slices"
	"strings"
)

// This file reads a spec as Terraform shows it.

// noteTerraformForm notes that one of Google's blocks, with all that is under it, comes from Terraform.
// The signs are a name with an underscore, and a block that is written as a list.
func noteTerraformForm(n *node, at *place, value any) {
	if n.fromAPI && at.form == plainForm && showsTerraform(n, value) {
		at.form = terraformForm
	}
}

func showsTerraform(n *node, value any) bool {
	if n.Kind != blockKind {
		return false
	}
	if _, isList := value.([]any); isList {
		return true
	}
	entries, _ := value.(entryList)
	return slices.ContainsFunc(entries, func(e entry) bool {
		field := n.Fields[n.nameFor(e.key)]
		_, isList := e.value.([]any)
		isBlockAsList := isList && field != nil && field.Kind == blockKind
		return isBlockAsList || strings.Contains(e.key, "_")
	})
}

// dropUnsetFields takes out the empty values by which Terraform and ClientConfigs show a field that is not set.
// In any other form an empty value stays, since it clears what a fleet default or a lower policy gives.
func (r *reader) dropUnsetFields(n *node, at *place, block entryList) entryList {
	if at.form == plainForm {
		return block
	}
	kept := slices.DeleteFunc(slices.Clone(block), func(e entry) bool {
		field := n.Fields[n.nameFor(e.key)]
		return field != nil && !field.keepsEmpty && isEmptyValue(e.value)
	})
	showsUnsetFields := len(kept) < len(block)
	if at.form == terraformForm && showsUnsetFields {
		r.warnOfDoubtfulZeros(n, at, kept)
	}
	return kept
}

// isEmptyValue reports whether value is null, empty text or an empty list.
func isEmptyValue(value any) bool { return value == nil || value == "" || isEmptyList(value) }

// warnOfDoubtfulZeros warns of each false or 0 that takes something away. Terraform shows the same for a
// field that is not set, so nobody can tell which was meant.
func (r *reader) warnOfDoubtfulZeros(n *node, at *place, block entryList) {
	for _, e := range block {
		name := n.nameFor(e.key)
		number, _ := numberText(e.value)
		isZero := e.value == false || number == "0"
		if name != "" && isZero && n.Fields[name].zeroEffect != "" {
			r.warn(at.field(name, e.typed), "this %s, and Terraform shows the same for a field that is not set: remove it unless you mean that", n.Fields[name].zeroEffect)
		}
	}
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
