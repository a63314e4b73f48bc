package firestored

import (
	"strings"
	"unicode/utf8"

	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
)

// Google's limits. Sizes follow its storage size calculation.
const (
	maxDocumentBytes  = 1 << 20
	maxValueBytes     = maxDocumentBytes - 89
	maxFieldNameBytes = 1500
	maxDepth          = 20
)

// admit checks a document against the limits, and cuts its new timestamps to microseconds.
func admit(name string, f fields) error {
	size, err := admitFields(f, 1)
	if err != nil {
		return err
	}
	if size += nameSize(name) + 32; size > maxDocumentBytes {
		return invalid("Document '%s' cannot be written because its size (%d bytes) exceeds the maximum allowed size of %d bytes.",
			name, size, maxDocumentBytes)
	}
	return nil
}

func nameSize(name string) int {
	_, path, _ := strings.Cut(name, "/documents/")
	return len(path) + 1 + 16
}

func admitFields(f fields, depth int) (size int, err error) {
	var failed string // The first bad field by name, so that the error never depends on map order.
	for key, v := range f {
		n, bad := admitValue(key, v, depth)
		if key == "" || reserved(key) || len(key) > maxFieldNameBytes || !utf8.ValidString(key) {
			bad = invalid("Field name %q is empty, reserved, over %d bytes or not UTF-8.", key, maxFieldNameBytes)
		}
		if bad != nil && (err == nil || key < failed) {
			failed, err = key, bad
		}
		size += len(key) + 1 + n
	}
	return size, err
}

func admitValue(key string, value *pb.Value, depth int) (int, error) {
	if depth > maxDepth+1 {
		return 0, invalid("Property %q is nested more than %d levels deep.", key, maxDepth)
	}
	switch v := value.GetValueType().(type) {
	case *pb.Value_NullValue, *pb.Value_BooleanValue:
		return 1, nil
	case *pb.Value_IntegerValue, *pb.Value_DoubleValue:
		return 8, nil
	case *pb.Value_GeoPointValue:
		return 16, nil
	case *pb.Value_ReferenceValue:
		_, err := parseDocument(v.ReferenceValue, "")
		return nameSize(v.ReferenceValue), err
	case *pb.Value_TimestampValue:
		if !v.TimestampValue.IsValid() {
			return 0, invalid("Property %q is a timestamp outside the years 1 to 9999.", key)
		}
		// A stored timestamp is already cut, and must not be written to: readers share it.
		if extra := v.TimestampValue.Nanos % 1000; extra != 0 {
			v.TimestampValue.Nanos -= extra
		}
		return 8, nil
	case *pb.Value_StringValue:
		if !utf8.ValidString(v.StringValue) {
			return 0, invalid("Property %q is not valid UTF-8.", key)
		}
		return len(v.StringValue) + 1, checkLength(key, len(v.StringValue))
	case *pb.Value_BytesValue:
		return len(v.BytesValue), checkLength(key, len(v.BytesValue))
	case *pb.Value_ArrayValue:
		return admitArray(key, v.ArrayValue.GetValues(), depth+1)
	case *pb.Value_MapValue:
		return admitFields(v.MapValue.GetFields(), depth+1)
	}
	return 0, invalid("Property %q has no value that can be stored.", key)
}

func admitArray(key string, items []*pb.Value, depth int) (size int, err error) {
	for _, item := range items {
		if kindOf(item) == kindArray {
			return 0, invalid("Property %q has an array directly inside an array.", key)
		}
		n, err := admitValue(key, item, depth)
		if err != nil {
			return 0, err
		}
		size += n
	}
	return size, nil
}

func checkLength(key string, length int) error {
	if length > maxValueBytes {
		return invalid("The value of property %q is longer than %d bytes.", key, maxValueBytes)
	}
	return nil
}
