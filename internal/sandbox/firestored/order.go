package firestored

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
	"google.golang.org/protobuf/proto"
)

// kind is a value's place in Firestore's order of types. A range filter stays within one kind.
type kind int

const (
	kindNull kind = iota
	kindBoolean
	kindNaN
	kindNumber
	kindTimestamp
	kindString
	kindBytes
	kindReference
	kindGeoPoint
	kindArray
	kindMap
)

func kindOf(value *pb.Value) kind {
	switch v := value.GetValueType().(type) {
	case *pb.Value_BooleanValue:
		return kindBoolean
	case *pb.Value_IntegerValue:
		return kindNumber
	case *pb.Value_DoubleValue:
		if math.IsNaN(v.DoubleValue) {
			return kindNaN
		}
		return kindNumber
	case *pb.Value_TimestampValue:
		return kindTimestamp
	case *pb.Value_StringValue:
		return kindString
	case *pb.Value_BytesValue:
		return kindBytes
	case *pb.Value_ReferenceValue:
		return kindReference
	case *pb.Value_GeoPointValue:
		return kindGeoPoint
	case *pb.Value_ArrayValue:
		return kindArray
	case *pb.Value_MapValue:
		return kindMap
	}
	return kindNull
}

// compare orders values as queries do, so 1 equals 1.0.
func compare(a, b *pb.Value) int {
	k := kindOf(a)
	if c := cmp.Compare(k, kindOf(b)); c != 0 {
		return c
	}
	switch k {
	case kindBoolean:
		return compareBooleans(a.GetBooleanValue(), b.GetBooleanValue())
	case kindNumber:
		return compareNumbers(a, b)
	case kindTimestamp:
		x, y := a.GetTimestampValue(), b.GetTimestampValue()
		return cmp.Or(cmp.Compare(x.GetSeconds(), y.GetSeconds()), cmp.Compare(x.GetNanos()/1000, y.GetNanos()/1000))
	case kindString:
		return strings.Compare(a.GetStringValue(), b.GetStringValue())
	case kindBytes:
		return bytes.Compare(a.GetBytesValue(), b.GetBytesValue())
	case kindReference:
		return compareNames(a.GetReferenceValue(), b.GetReferenceValue())
	case kindGeoPoint:
		x, y := a.GetGeoPointValue(), b.GetGeoPointValue()
		return cmp.Or(cmp.Compare(x.GetLatitude(), y.GetLatitude()), cmp.Compare(x.GetLongitude(), y.GetLongitude()))
	case kindArray:
		return slices.CompareFunc(a.GetArrayValue().GetValues(), b.GetArrayValue().GetValues(), compare)
	case kindMap:
		x, y := a.GetMapValue().GetFields(), b.GetMapValue().GetFields()
		return slices.CompareFunc(slices.Sorted(maps.Keys(x)), slices.Sorted(maps.Keys(y)), func(i, j string) int {
			return cmp.Or(strings.Compare(i, j), compare(x[i], y[j]))
		})
	}
	return 0
}

func compareBooleans(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// compareNames goes segment by segment, so a slash sorts before any other byte.
func compareNames(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Or(compareBooleans(a[i] != '/', b[i] != '/'), cmp.Compare(a[i], b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

func isInteger(v *pb.Value) bool {
	_, ok := v.GetValueType().(*pb.Value_IntegerValue)
	return ok
}

func compareNumbers(a, b *pb.Value) int {
	switch {
	case isInteger(a) && isInteger(b):
		return cmp.Compare(a.GetIntegerValue(), b.GetIntegerValue())
	case isInteger(b):
		return -compareNumbers(b, a)
	case !isInteger(a):
		return cmp.Compare(a.GetDoubleValue(), b.GetDoubleValue())
	}
	// A large integer rounds when it becomes a double, so a tie is settled as integers.
	n, d := a.GetIntegerValue(), b.GetDoubleValue()
	if d >= 1<<63 {
		return -1
	}
	return cmp.Or(cmp.Compare(float64(n), d), cmp.Compare(n, int64(d)))
}

// identical says whether writing b over a changes nothing, so 1 differs from 1.0.
func identical(a, b *pb.Value) bool { return a == b || proto.Equal(a, b) }
