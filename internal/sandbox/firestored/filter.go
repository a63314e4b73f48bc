package firestored

import (
	"cmp"
	"math"
	"slices"

	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
)

const (
	opEqual          = pb.StructuredQuery_FieldFilter_EQUAL
	opNotEqual       = pb.StructuredQuery_FieldFilter_NOT_EQUAL
	opLess           = pb.StructuredQuery_FieldFilter_LESS_THAN
	opLessOrEqual    = pb.StructuredQuery_FieldFilter_LESS_THAN_OR_EQUAL
	opGreater        = pb.StructuredQuery_FieldFilter_GREATER_THAN
	opGreaterOrEqual = pb.StructuredQuery_FieldFilter_GREATER_THAN_OR_EQUAL
	opIn             = pb.StructuredQuery_FieldFilter_IN
	opContains       = pb.StructuredQuery_FieldFilter_ARRAY_CONTAINS

	maxDisjunctions = 30
)

type filter struct {
	path  fieldPath
	op    pb.StructuredQuery_FieldFilter_Operator
	value *pb.Value
}

// parseFilters flattens a tree of ANDs.
func parseFilters(where *pb.StructuredQuery_Filter) ([]filter, error) {
	if where == nil {
		return nil, nil
	}
	and := where.GetCompositeFilter()
	if and == nil {
		f, err := parseFilter(where)
		return []filter{f}, err
	}
	if and.Op != pb.StructuredQuery_CompositeFilter_AND {
		return nil, unsupported("OR filters")
	}
	var all []filter
	for _, part := range and.Filters {
		filters, err := parseFilters(part)
		if err != nil {
			return nil, err
		}
		all = append(all, filters...)
	}
	return all, checkCombination(all)
}

func checkCombination(filters []filter) error {
	disjunctions, notEquals, contains := 1, 0, 0
	for _, f := range filters {
		switch f.op {
		case opIn:
			disjunctions *= len(f.value.GetArrayValue().GetValues())
		case opNotEqual:
			notEquals++
		case opContains:
			contains++
		}
		if disjunctions > maxDisjunctions || notEquals > 1 || contains > 1 {
			return invalid("A query can have at most %d disjunctions, one NOT_EQUAL and one ARRAY_CONTAINS.", maxDisjunctions)
		}
	}
	return nil
}

func parseFilter(where *pb.StructuredQuery_Filter) (f filter, err error) {
	field := where.GetFieldFilter().GetField()
	f.op, f.value = where.GetFieldFilter().GetOp(), where.GetFieldFilter().GetValue()
	if unary := where.GetUnaryFilter(); unary != nil {
		field = unary.GetField()
		switch unary.Op {
		case pb.StructuredQuery_UnaryFilter_IS_NULL:
			f.op, f.value = opEqual, nullValue()
		case pb.StructuredQuery_UnaryFilter_IS_NOT_NULL:
			f.op, f.value = opNotEqual, nullValue()
		case pb.StructuredQuery_UnaryFilter_IS_NAN:
			f.op, f.value = opEqual, doubleValue(math.NaN())
		case pb.StructuredQuery_UnaryFilter_IS_NOT_NAN:
			f.op, f.value = opNotEqual, doubleValue(math.NaN())
		}
	}
	if f.path, err = parseFieldPath(field.GetFieldPath()); err != nil {
		return f, err
	}
	operands := []*pb.Value{f.value}
	if f.op == opIn {
		operands = f.value.GetArrayValue().GetValues()
	}
	switch {
	case f.op != opIn && f.op != opContains && f.op != opNotEqual && !f.isRange():
		return f, unsupported("the operator " + f.op.String())
	case len(operands) == 0 || len(operands) > maxDisjunctions:
		return f, invalid("'IN' requires an array of 1 to %d values.", maxDisjunctions)
	case f.path.isName() && slices.ContainsFunc(operands, func(v *pb.Value) bool { return kindOf(v) != kindReference }):
		return f, invalid("A filter on %s must compare with a document reference.", nameField)
	}
	return f, nil
}

func (f filter) isInequality() bool { return f.op != opEqual && f.op != opIn && f.op != opContains }

// isRange says whether the values that match are next to each other in Firestore's order.
func (f filter) isRange() bool {
	return f.op == opEqual || f.op == opLess || f.op == opLessOrEqual || f.op == opGreater || f.op == opGreaterOrEqual
}

// locate says whether v is before (-1), in (0) or after (1) a range filter's range.
func (f filter) locate(v *pb.Value) int {
	if c := cmp.Compare(kindOf(v), kindOf(f.value)); c != 0 {
		return c
	}
	c := compare(v, f.value)
	switch {
	case f.op == opEqual:
		return c
	case f.op == opLess && c >= 0, f.op == opLessOrEqual && c > 0:
		return 1
	case f.op == opGreater && c <= 0, f.op == opGreaterOrEqual && c < 0:
		return -1
	}
	return 0
}

// matches tests a field's value. A missing field never matches, and null is not even unequal.
func (f filter) matches(v *pb.Value) bool {
	switch {
	case v == nil:
		return false
	case f.op == opNotEqual:
		return kindOf(v) != kindNull && compare(v, f.value) != 0
	case f.op == opIn:
		return holds(f.value, v)
	case f.op == opContains:
		return holds(v, f.value)
	}
	return f.locate(v) == 0
}

func holds(array, v *pb.Value) bool {
	return slices.ContainsFunc(array.GetArrayValue().GetValues(), func(item *pb.Value) bool { return compare(item, v) == 0 })
}
