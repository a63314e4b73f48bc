package firestored

import (
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Index is a composite index on every collection with the id Collection.
type Index struct {
	Collection string
	Fields     []IndexField
}

// IndexField is one field of an Index. Order is ASCENDING, DESCENDING or CONTAINS.
type IndexField struct{ Path, Order string }

const (
	ascending  = "ASCENDING"
	descending = "DESCENDING"
	contains   = "CONTAINS"
)

// checkIndexes refuses a query that neither the automatic single-field indexes nor the listed ones serve.
// An index serves a query if it ends with the query's order and starts with fields that the query pins.
// Firestore merges several such indexes, so between them they must cover the pinned fields.
func checkIndexes(q *query, indexes []Index) error {
	pinned, sorted := indexNeeds(q)
	if len(sorted) == 1 && (len(pinned) > 0 || sorted[0].Order == ascending) {
		return nil
	}
	if len(sorted) == 2 && len(pinned) == 0 && sorted[0].Order == sorted[1].Order {
		return nil
	}
	_, id := splitLast(q.collection)
	uncovered := slices.Clone(pinned)
	for _, index := range indexes {
		if index.Collection != id {
			continue
		}
		head, ok := index.before(sorted)
		if !ok || slices.ContainsFunc(head, func(f IndexField) bool { return !slices.Contains(pinned, f) }) {
			continue
		}
		uncovered = slices.DeleteFunc(uncovered, func(f IndexField) bool { return slices.Contains(head, f) })
		if len(uncovered) == 0 {
			return nil
		}
	}
	return status.Errorf(codes.FailedPrecondition, "The query requires an index. Create one on collection %s with the fields %v.",
		id, slices.Concat(pinned, sorted))
}

// indexNeeds returns the fields that a query pins to a value, and those it sorts by.
func indexNeeds(q *query) (pinned, sorted []IndexField) {
	for _, o := range q.orders {
		fixed := func(f filter) bool { return f.op == opEqual && slices.Equal(f.path, o.path) }
		if !o.path.isName() && slices.ContainsFunc(q.filters, fixed) {
			continue
		}
		field := IndexField{o.path.String(), ascending}
		if o.descending {
			field.Order = descending
		}
		sorted = append(sorted, field)
	}
	for _, f := range q.filters {
		path := f.path.String()
		if f.op == opContains {
			pinned = append(pinned, IndexField{path, contains})
		} else if !slices.ContainsFunc(sorted, func(s IndexField) bool { return s.Path == path }) {
			pinned = append(pinned, IndexField{path, ascending})
		}
	}
	return pinned, sorted
}

// before returns the index's fields ahead of tail, if it ends with tail.
// Direction does not matter for those, so they come back as ascending.
func (index Index) before(tail []IndexField) ([]IndexField, bool) {
	all := slices.Clone(index.Fields)
	if n := len(all); n > 0 && all[n-1].Path != nameField {
		name := IndexField{nameField, ascending}
		if all[n-1].Order == descending {
			name.Order = descending
		}
		all = append(all, name)
	}
	split := len(all) - len(tail)
	if split < 0 || !slices.Equal(all[split:], tail) {
		return nil, false
	}
	for i, f := range all[:split] {
		if f.Order == descending {
			all[i].Order = ascending
		}
	}
	return all[:split], true
}
