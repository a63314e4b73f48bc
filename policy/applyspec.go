package policy

import "slices"

// This file reads the apply spec of gcloud container fleet config-management apply.

// unwrapApplySpec turns an apply spec into the API's form. Any other value is returned as it is.
// The receiver is the schema of configmanagement.
func (n *node) unwrapApplySpec(r *reader, at *place, value any) any {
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

	upgrades, fields := r.liftSpec(at, rest).take("upgrades")
	for _, e := range upgrades {
		fields = append(fields, r.managementFor(at, e)...)
	}
	configSyncs, fields := fields.take("configSync")
	for _, e := range configSyncs {
		if configSync, ok := r.entries(at.field("configSync", e.typed), e.value); ok {
			e.value = n.Fields["configSync"].withGcloudDefaults(configSync, e.typed)
			fields = append(fields, e)
		}
	}
	return fields
}

// managementFor returns the field that stands for upgrades in the API. Manual upgrades are what a spec
// without management gets. That is written as the field's empty value, so that it also ends automatic
// upgrades which the member has, or would get from a fleet default or a lower policy.
func (r *reader) managementFor(at *place, upgrades entry) entryList {
	text, isText := upgrades.value.(string)
	switch choice := foldName(text); {
	case choice == "auto":
		return entryList{{key: "management", value: "MANAGEMENT_AUTOMATIC", typed: upgrades.typed}}
	case choice == "manual":
		return entryList{{key: "management", value: "MANAGEMENT_UNSPECIFIED", typed: upgrades.typed}}
	case !isText, choice != "":
		r.fail(at.field("upgrades", upgrades.typed), "%s is not a value of this field: write auto or manual", show(upgrades.value))
	}
	return nil
}

// withGcloudDefaults adds what gcloud assumes of an apply spec's configSync: that it is enabled, and that
// its source is git. The receiver is the schema of configSync.
func (n *node) withGcloudDefaults(configSync entryList, typed []string) entryList {
	// These two are choices, of which empty text is none. It stands for the default.
	configSync = slices.DeleteFunc(configSync, func(e entry) bool {
		isChoice := foldName(e.key) == "sourcetype" || foldName(e.key) == "sourceformat"
		return isChoice && e.value == ""
	})
	if !configSync.has("enabled") {
		configSync = append(configSync, entry{key: "enabled", value: true, typed: typed})
	}
	hasSourceFields := slices.ContainsFunc(configSync, func(e entry) bool {
		return e.value != nil && n.Fields["git"].nameFor(e.key) != ""
	})
	if hasSourceFields && !configSync.has("sourceType") {
		configSync = append(configSync, entry{key: "sourceType", value: "git", typed: typed})
	}
	if !hasSourceFields {
		// gcloud's template lists every field of a source, with no value.
		configSync = slices.DeleteFunc(configSync, func(e entry) bool { return n.Fields["git"].nameFor(e.key) != "" })
	}
	return configSync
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
		switch {
		case n.Fields[name].nameFor(e.key) != "":
			ofSource = append(ofSource, e)
		case n.Fields["git"].nameFor(e.key) == "":
			others = append(others, e)
		case !isEmptyValue(e.value):
			// gcloud prints git's fields for an image too, and ignores them when it reads the file.
			r.warn(at.field(trim(e.key), e.typed), "this field is for git, and has no effect when sourceType is oci: remove it")
		}
	}
	if others.has(name) && len(ofSource) == 0 {
		return others // the source has its own block already
	}
	return append(others, entry{key: name, value: ofSource, typed: sourceType.typed})
}
