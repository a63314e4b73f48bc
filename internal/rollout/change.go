package rollout

import (
	"cmp"
	"slices"
)

// Dropped is the Value of a change that takes a field away.
const Dropped = "dropped"

// Change is one field's new value from one policy.
type Change struct {
	Policy string `json:"policy"`
	// Field is the field's path from the top of a policy.
	Field string `json:"field"`
	// Value digests the value as the policy has it, before placeholders are filled in.
	Value string `json:"value"`
	// Filled digests the value for one cluster, where placeholders make that differ.
	Filled string `json:"filled,omitempty"`
	// FromDefault says that the value is a fleet default's, which the policy asks for or follows.
	FromDefault bool `json:"fromDefault,omitempty"`
}

// changeID is what makes two changes the same one, on whichever clusters.
type changeID struct{ policy, field, value string }

func (c Change) id() changeID { return changeID{policy: c.Policy, field: c.Field, value: c.Value} }

// fieldValue is what makes two policies' changes the same value.
type fieldValue struct{ field, value string }

func (c Change) value() fieldValue { return fieldValue{field: c.Field, value: c.Value} }

// Setting names a change's field together with its value.
func (c Change) Setting() string { return c.Field + "=" + c.Value }

// Effective digests the value that the cluster gets.
func (c Change) Effective() string { return cmp.Or(c.Filled, c.Value) }

// SameValue reports whether two changes set the same field to the same value, whichever policies they are from.
func (c Change) SameValue(other Change) bool {
	if c.Field != other.Field {
		return false
	}
	return c.Value == other.Value || c.Effective() == other.Effective()
}

// Changes is the changes that one write carries.
type Changes []Change

// HasValue reports whether any of them sets the same value as c.
func (cs Changes) HasValue(c Change) bool { return slices.ContainsFunc(cs, c.SameValue) }

// HasAllValues reports whether others would set nothing that these do not.
func (cs Changes) HasAllValues(others Changes) bool {
	return !slices.ContainsFunc(others, func(c Change) bool { return !cs.HasValue(c) })
}

// With returns these changes, and those others that are not among them.
func (cs Changes) With(others Changes) Changes {
	return slices.Concat(cs, others.where(func(c Change) bool { return !cs.has(c) }))
}

// Policies returns the policies that they are from, in order.
func (cs Changes) Policies() []string {
	return cs.distinct(func(c Change) string { return c.Policy })
}

// Fields returns the fields that they set, in order.
func (cs Changes) Fields() []string {
	return cs.distinct(func(c Change) string { return c.Field })
}

// From returns those that are from one policy.
func (cs Changes) From(policy string) Changes {
	return cs.where(func(c Change) bool { return c.Policy == policy })
}

func (cs Changes) distinct(text func(Change) string) []string {
	var texts []string
	for _, c := range cs {
		texts = append(texts, text(c))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (cs Changes) where(keep func(Change) bool) Changes {
	var kept Changes
	for _, c := range cs {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

func (cs Changes) has(c Change) bool {
	return slices.ContainsFunc(cs, func(other Change) bool { return other.id() == c.id() })
}

func (cs Changes) hasAll(others Changes) bool {
	return !slices.ContainsFunc(others, func(c Change) bool { return !cs.has(c) })
}

func (cs Changes) concern(policy string) bool {
	return slices.ContainsFunc(cs, func(c Change) bool { return c.Policy == policy })
}
