package gcp

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/fleet-enroller/enroller/enroll"
)

// fill sets one of the client library's structs from a spec, so that exactly the spec is sent:
// explicit zeros and empty lists are kept, and a field that the library would drop is an error.
func fill(into any, spec map[string]any) error {
	if err := decodeStrictly(spec, into); err != nil {
		return &enroll.Fault{Kind: enroll.Unsendable, Message: "the live spec has a setting that this release cannot write back: " + err.Error()}
	}
	forceSend(reflect.ValueOf(into), spec)
	return nil
}

func decodeStrictly(spec map[string]any, into any) error {
	text, err := json.Marshal(spec)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// forceSend lists each field that source sets in the ForceSendFields of its struct, at any depth.
// Without that, the library leaves zero values out of the request.
func forceSend(v reflect.Value, source any) {
	block, _ := source.(map[string]any)
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			forceSend(v.Elem(), source)
		}
	case reflect.Slice:
		list, _ := source.([]any)
		for i := range min(v.Len(), len(list)) {
			forceSend(v.Index(i), list[i])
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			// A map's values cannot be changed in place.
			entry := reflect.New(v.Type().Elem()).Elem()
			entry.Set(v.MapIndex(key))
			forceSend(entry, block[key.String()])
			v.SetMapIndex(key, entry)
		}
	case reflect.Struct:
		var forced []string
		for field, value := range v.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if given, ok := block[key]; ok {
				forced = append(forced, field.Name)
				forceSend(value, given)
			}
		}
		if list := v.FieldByName("ForceSendFields"); list.IsValid() {
			list.Set(reflect.ValueOf(forced))
		}
	default:
	}
}
