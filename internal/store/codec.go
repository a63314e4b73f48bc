package store

import (
	"reflect"
	"strings"
	"sync"
	"time"
)

// Documents are mapped by their types' json tags, so that Firestore, JSON output and the docs agree.
// Unlike the client library's DataTo, reading never fails: a field that someone has edited into the
// wrong type reads as unset, and must not stop a cluster for good.

// storedField is a field of a struct that is stored.
type storedField struct {
	index int
	key   string
	// omitEmpty is set by either omitempty or omitzero.
	omitEmpty bool
}

var (
	timeType = reflect.TypeFor[time.Time]()
	// storedFieldsByType caches storedFields.
	storedFieldsByType sync.Map
)

func storedFields(t reflect.Type) []storedField {
	if cached, ok := storedFieldsByType.Load(t); ok {
		return cached.([]storedField)
	}
	var fields []storedField
	for i := range t.NumField() {
		key, options, _ := strings.Cut(t.Field(i).Tag.Get("json"), ",")
		if key != "" && key != "-" {
			fields = append(fields, storedField{index: i, key: key, omitEmpty: options != ""})
		}
	}
	storedFieldsByType.Store(t, fields)
	return fields
}

// encode turns a struct, or a pointer to one, into a document's fields.
func encode(value any) map[string]any { return encodeValue(reflect.ValueOf(value)).(map[string]any) }

func encodeValue(v reflect.Value) any {
	switch v.Kind() {
	case reflect.String:
		return strings.ToValidUTF8(v.String(), "\uFFFD")
	case reflect.Int, reflect.Int64:
		return v.Int()
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		return encodeValue(v.Elem())
	case reflect.Slice:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = encodeValue(v.Index(i))
		}
		return list
	case reflect.Map:
		block := make(map[string]any, v.Len())
		for key, value := range v.Seq2() {
			block[key.String()] = encodeValue(value)
		}
		return block
	case reflect.Struct:
		if v.Type() == timeType {
			return v.Interface()
		}
		block := map[string]any{}
		for _, f := range storedFields(v.Type()) {
			if value := v.Field(f.index); !f.omitEmpty || !isEmpty(value) {
				block[f.key] = encodeValue(value)
			}
		}
		return block
	default:
		return v.Interface()
	}
}

func isEmpty(v reflect.Value) bool {
	if v.Kind() == reflect.Map || v.Kind() == reflect.Slice {
		return v.Len() == 0
	}
	return v.IsZero()
}

// decode turns a document's fields into a struct.
func decode[T any](fields map[string]any) T {
	var value T
	decodeStruct(fields, reflect.ValueOf(&value).Elem())
	return value
}

func decodeStruct(block map[string]any, into reflect.Value) {
	for _, f := range storedFields(into.Type()) {
		field := into.Field(f.index)
		if value, fits := decodeValue(block[f.key], field.Type()); fits {
			field.Set(value)
		}
	}
}

// decodeValue returns from as a value of type t, and whether it fits that type. An item of a list or
// a map that does not fit is left out, not turned into an empty value.
func decodeValue(from any, t reflect.Type) (decoded reflect.Value, fits bool) {
	block, isBlock := from.(map[string]any)
	list, isList := from.([]any)
	switch kind := t.Kind(); {
	case from == nil:
		return reflect.Value{}, false
	case kind == reflect.Pointer:
		value, fits := decodeValue(from, t.Elem())
		if !fits {
			return reflect.Value{}, false
		}
		decoded = reflect.New(t.Elem())
		decoded.Elem().Set(value)
		return decoded, true
	case kind == reflect.Slice:
		decoded = reflect.Zero(t)
		for _, item := range list {
			if value, fits := decodeValue(item, t.Elem()); fits {
				decoded = reflect.Append(decoded, value)
			}
		}
		return decoded, isList
	case kind == reflect.Map && isBlock:
		decoded = reflect.MakeMapWithSize(t, len(block))
		for key, item := range block {
			if value, fits := decodeValue(item, t.Elem()); fits {
				decoded.SetMapIndex(reflect.ValueOf(key).Convert(t.Key()), value)
			}
		}
		return decoded, true
	case kind == reflect.Struct && isBlock && t != timeType:
		decoded = reflect.New(t).Elem()
		decodeStruct(block, decoded)
		return decoded, true
	default:
		return decodeScalar(reflect.ValueOf(from), t)
	}
}

// decodeScalar converts between kinds only for numbers. Go would also turn a number or bytes into a string.
func decodeScalar(from reflect.Value, t reflect.Type) (decoded reflect.Value, fits bool) {
	bothNumbers := isNumber(from) && isNumber(reflect.Zero(t))
	compatible := bothNumbers || from.Kind() == t.Kind()
	if !compatible || !from.CanConvert(t) {
		return reflect.Value{}, false
	}
	return from.Convert(t), true
}

func isNumber(v reflect.Value) bool { return v.CanInt() || v.CanFloat() }

// keepUnknownFields copies into fields whatever old holds that T has no field for, at any depth of
// maps. An update then keeps what a newer release, or a person, has added.
func keepUnknownFields[T any](old, fields map[string]any) {
	keepUnknownFieldsOf(reflect.TypeFor[T](), old, fields)
}

func keepUnknownFieldsOf(t reflect.Type, old, fields map[string]any) {
	for key, value := range old {
		fieldType := typeOfKey(t, key)
		if fieldType == nil {
			fields[key] = value
			continue
		}
		oldBlock, wasBlock := value.(map[string]any)
		newBlock, isBlock := fields[key].(map[string]any)
		if wasBlock && isBlock {
			keepUnknownFieldsOf(fieldType, oldBlock, newBlock)
		}
	}
}

// typeOfKey returns the type of what t stores under key, or nil if t has no such key.
func typeOfKey(t reflect.Type, key string) reflect.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return typeOfKey(t.Elem(), key)
	case reflect.Map:
		return t.Elem()
	case reflect.Struct:
		for _, f := range storedFields(t) {
			if f.key == key {
				return t.Field(f.index).Type
			}
		}
	}
	return nil
}
