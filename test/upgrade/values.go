package upgrade

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fleet-enroller/enroller/internal/sandbox/firestored"
)

// Place is where a single value is stored.
type Place struct {
	// Document is a path such as clusters/acme_us-east1_web.
	Document string
	// Field is a path such as features/servicemesh/outcome or policies/0.
	Field string
}

func (p Place) String() string { return p.Document + " " + p.Field }

// Values is a dump taken apart into single values, each written with its type.
type Values map[Place]string

// ValuesOf takes a dump apart. It also looks inside text that holds a JSON object, such as a
// record's memory, so that a change in one part of it cannot hide the loss of another.
func ValuesOf(dump []firestored.Document) Values {
	values := Values{}
	for _, doc := range dump {
		_, path, _ := strings.Cut(doc.Name, "/documents/")
		for name, value := range doc.Fields {
			values.add(Place{Document: path, Field: name}, value)
		}
	}
	return values
}

func (v Values) add(at Place, value any) {
	child := func(key string) Place { return Place{Document: at.Document, Field: at.Field + "/" + key} }
	switch value := decodeObject(value).(type) {
	case map[string]any:
		for key, item := range value {
			v.add(child(key), item)
		}
	case []any:
		for i, item := range value {
			v.add(child(strconv.Itoa(i)), item)
		}
	default:
		v[at] = fmt.Sprintf("%T(%v)", value, value)
	}
}

// decodeObject decodes text that holds a JSON object with keys, and returns any other value as it is.
func decodeObject(value any) any {
	text, _ := value.(string)
	var object map[string]any
	if err := json.Unmarshal([]byte(text), &object); err != nil || len(object) == 0 {
		return value
	}
	return object
}

// ChangedIn returns, in order, the places whose value is different or missing in later.
func (v Values) ChangedIn(later Values) []Place {
	places := slices.SortedFunc(maps.Keys(v), func(a, b Place) int { return strings.Compare(a.String(), b.String()) })
	return slices.DeleteFunc(places, func(at Place) bool { return later[at] == v[at] })
}
