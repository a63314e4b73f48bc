package firestored

import (
	"math"
	"slices"

	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
)

// query is a checked StructuredQuery.
type query struct {
	collection string // full resource name
	filters    []filter
	orders     []order // implicit ones included, so the last is always the name
	start, end *pb.Cursor
	mask       []fieldPath
	offset     int
	stopAfter  int // offset plus limit
}

type order struct {
	path       fieldPath
	descending bool
}

func parseQuery(parent string, sq *pb.StructuredQuery) (*query, error) {
	if len(sq.GetFrom()) != 1 {
		return nil, invalid("A query must name exactly one collection.")
	}
	if sq.From[0].AllDescendants || sq.FindNearest != nil {
		return nil, unsupported("collection group and vector queries")
	}
	if _, err := parseCollection(parent, sq.From[0].CollectionId); err != nil {
		return nil, err
	}
	if sq.Offset < 0 || sq.Limit.GetValue() < 0 {
		return nil, invalid("A query's offset and limit cannot be negative.")
	}
	q := &query{
		collection: parent + "/" + sq.From[0].CollectionId,
		start:      sq.StartAt, end: sq.EndAt,
		offset: int(sq.Offset), stopAfter: math.MaxInt,
	}
	if sq.Limit != nil {
		q.stopAfter = q.offset + int(sq.Limit.Value)
	}
	for _, field := range sq.Select.GetFields() {
		path, err := parseFieldPath(field.FieldPath)
		if err != nil {
			return nil, err
		}
		q.mask = append(q.mask, path)
	}
	var err error
	if q.filters, err = parseFilters(sq.Where); err != nil {
		return nil, err
	}
	if err := q.setOrders(sq.OrderBy); err != nil {
		return nil, err
	}
	return q, q.checkCursors(len(sq.OrderBy))
}

// setOrders adds what Firestore implies: each field with an inequality and then the name, all in the
// last direction given.
func (q *query) setOrders(given []*pb.StructuredQuery_Order) error {
	descending := false
	for _, o := range given {
		path, err := parseFieldPath(o.Field.GetFieldPath())
		if err != nil {
			return err
		}
		if q.ordersBy(path) {
			return invalid("The order by clause cannot contain duplicate fields: %s.", path)
		}
		descending = o.Direction == pb.StructuredQuery_DESCENDING
		q.orders = append(q.orders, order{path, descending})
	}
	var implied []fieldPath
	for _, f := range q.filters {
		if f.isInequality() && !f.path.isName() {
			implied = append(implied, f.path)
		}
	}
	slices.SortFunc(implied, slices.Compare)
	for _, path := range append(implied, fieldPath{nameField}) {
		if !q.ordersBy(path) {
			q.orders = append(q.orders, order{path, descending})
		}
	}
	if !q.orders[len(q.orders)-1].path.isName() {
		return invalid("The order by clause cannot contain more fields after the key.")
	}
	return nil
}

func (q *query) ordersBy(path fieldPath) bool {
	return slices.ContainsFunc(q.orders, func(o order) bool { return slices.Equal(o.path, path) })
}

func (q *query) checkCursors(givenOrders int) error {
	for _, cursor := range []*pb.Cursor{q.start, q.end} {
		if len(cursor.GetValues()) > givenOrders {
			return invalid("Cursor has too many values.")
		}
		for i, v := range cursor.GetValues() {
			if q.orders[i].path.isName() && kindOf(v) != kindReference {
				return invalid("A cursor's value for %s must be a document reference.", nameField)
			}
		}
	}
	return nil
}

// matches says whether a document passes the filters, has every ordered field and lies between the cursors.
func (q *query) matches(doc *pb.Document) bool {
	for _, f := range q.filters {
		if !f.matches(f.path.of(doc)) {
			return false
		}
	}
	for _, o := range q.orders[:len(q.orders)-1] {
		if o.path.in(doc.Fields) == nil {
			return false
		}
	}
	return (q.start == nil || q.isAfter(doc, q.start)) && (q.end == nil || !q.isAfter(doc, q.end))
}

func (q *query) isAfter(doc *pb.Document, cursor *pb.Cursor) bool {
	for i, v := range cursor.Values {
		if c := compare(q.orders[i].path.of(doc), v); c != 0 {
			return (c > 0) != q.orders[i].descending
		}
	}
	return cursor.Before
}

func (q *query) compare(a, b *pb.Document) int {
	for _, o := range q.orders {
		if c := compareBy(o.path, a, b); c != 0 {
			if o.descending {
				return -c
			}
			return c
		}
	}
	return 0
}
