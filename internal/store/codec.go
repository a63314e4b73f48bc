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

type field struct {
	index    int
	key      string
	optional bool
}

var (
	timeType   = reflect.TypeFor[time.Time]()
	fieldCache sync.Map
)

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for i := range t.NumField() {
		key, options, _ := strings.Cut(t.Field(i).Tag.Get("json"), ",")
		if key != "" && key != "-" {
			fields = append(fields, field{i, key, options != ""})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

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
		for _, f := range fieldsOf(v.Type()) {
			value := v.Field(f.index)
			empty := value.IsZero() || (value.Kind() == reflect.Map || value.Kind() == reflect.Slice) && value.Len() == 0
			if !f.optional || !empty {
				block[f.key] = encodeValue(value)
			}
		}
		return block
	default:
		return v.Interface()
	}
}

func decode(fields map[string]any, into any) { decodeValue(fields, reflect.ValueOf(into).Elem()) }

// decodeValue reports whether from fits v. What does not fit is left out, not turned into an empty value.
func decodeValue(from any, v reflect.Value) bool {
	block, isBlock := from.(map[string]any)
	switch kind := v.Kind(); {
	case from == nil:
		return false
	case kind == reflect.Pointer:
		if value := reflect.New(v.Type().Elem()); decodeValue(from, value.Elem()) {
			v.Set(value)
		}
		return !v.IsNil()
	case kind == reflect.Slice:
		list, isList := from.([]any)
		for _, value := range list {
			if entry := reflect.New(v.Type().Elem()).Elem(); decodeValue(value, entry) {
				v.Set(reflect.Append(v, entry))
			}
		}
		return isList
	case kind == reflect.Map && isBlock:
		v.Set(reflect.MakeMapWithSize(v.Type(), len(block)))
		for key, value := range block {
			if entry := reflect.New(v.Type().Elem()).Elem(); decodeValue(value, entry) {
				v.SetMapIndex(reflect.ValueOf(key).Convert(v.Type().Key()), entry)
			}
		}
	case kind == reflect.Struct && isBlock && v.Type() != timeType:
		for _, f := range fieldsOf(v.Type()) {
			decodeValue(block[f.key], v.Field(f.index))
		}
	default:
		source := reflect.ValueOf(from)
		numbers := (source.CanInt() || source.CanFloat()) && (v.CanInt() || v.CanFloat())
		if !numbers && source.Kind() != kind || !source.CanConvert(v.Type()) {
			return false
		}
		v.Set(source.Convert(v.Type()))
	}
	return true
}

// keepUnknown copies into fields whatever old holds that T has no field for, at any depth of maps.
func keepUnknown[T any](old, fields map[string]any) { keepUnknownOf(reflect.TypeFor[T](), old, fields) }

func keepUnknownOf(t reflect.Type, old, fields map[string]any) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	for key, value := range old {
		var inner reflect.Type
		if t.Kind() == reflect.Map {
			inner = t.Elem()
		} else if t.Kind() == reflect.Struct {
			for _, f := range fieldsOf(t) {
				if f.key == key {
					inner = t.Field(f.index).Type
				}
			}
		}
		was, wasBlock := value.(map[string]any)
		now, isBlock := fields[key].(map[string]any)
		if inner == nil {
			fields[key] = value
		} else if wasBlock && isBlock {
			keepUnknownOf(inner, was, now)
		}
	}
}
