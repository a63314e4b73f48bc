package policy

import (
	"maps"
	"slices"
	"sync"
)

type kind string

const (
	blockKind    kind = "block" // a map with fixed fields
	mapKind      kind = "map"   // a map whose keys the author chooses
	listKind     kind = "list"
	textKind     kind = "text"
	enumKind     kind = "enum"
	boolKind     kind = "bool"
	int32Kind    kind = "int32"
	int64Kind    kind = "int64"   // a string in the API's JSON
	integerKind  kind = "integer" // one of our own, which stays a number
	durationKind kind = "duration"
	timeKind     kind = "time"
	bytesKind    kind = "bytes"
)

// node says how to read one value of a policy. The exported fields are what api.json holds.
type node struct {
	Kind        kind
	Description string
	Enum        []string
	Deprecated  bool
	OutputOnly  bool
	InputOnly   bool
	Fields      map[string]*node
	Elem        *node

	// spellings gives the field or enum value that each folded spelling stands for.
	spellings map[string]string
	// keyFields are where Terraform puts the key when it writes this map as a list of blocks.
	keyFields    []string
	placeholders bool // the text may hold placeholders
	numeric      bool // a number will do for the text
	set          bool // the list's order and repeats mean nothing
	commas       bool // the list's items may hold commas

	// prepare turns another way of writing the value into one that its kind reads. It returns nil after an error.
	prepare func(r *reader, at *place, value any) any
	// refine checks the value that was read, and returns its clean form or nil. A block may have lost fields to errors.
	refine func(r *reader, at *place, value any) any
}

func (n *node) names() []string { return slices.Sorted(maps.Keys(n.Fields)) }

// spell records that the field or enum value called name may also be written in other ways.
func (n *node) spell(name string, others ...string) *node {
	if n.spellings == nil {
		n.spellings = map[string]string{}
	}
	for _, spelling := range append(others, name) {
		n.spellings[fold(spelling)] = name
	}
	return n
}

// walk visits n and everything under it, parents first. A list's items are at [] and a map's values at *.
func (n *node) walk(path string, visit func(path string, n *node)) {
	visit(path, n)
	for _, name := range n.names() {
		n.Fields[name].walk(joinPath(path, name), visit)
	}
	if n.Kind == listKind {
		n.Elem.walk(path+"[]", visit)
	} else if n.Elem != nil {
		n.Elem.walk(path+".*", visit)
	}
}

// documentSchema is built on first use, to keep it out of a cold start that reads no policy.
var documentSchema = sync.OnceValue(func() *node {
	api := loadAPISchemas()
	root := &node{Kind: blockKind, Description: "A Fleet Enroller policy.", prepare: unwrapSpec, Fields: map[string]*node{
		"description": {Kind: textKind, Description: "A note for people. It has no effect."},
		"mode": (&node{
			Kind: enumKind, Enum: []string{string(Enforce), string(DryRun), string(Off)}, prepare: falseIsOff,
			Description: "Whether the policy is applied. Default: dryRun.",
		}).spell(string(Off), "false"),
		"priority": {Kind: integerKind, Description: "The higher priority wins, field by field. Default: 0."},
		"match":    matchSchema(),
		"fleet":    fleetSchema(),
		"features": featuresSchema(api),
		"cluster": {Kind: blockKind, Description: "Settings of the GKE cluster itself.", refine: dropIfEmpty, Fields: map[string]*node{
			"minMasterVersion": {
				Kind: textKind, prepare: refuseNumericVersion, refine: cleanMasterVersion,
				Description: "A cluster whose control plane is older waits, unregistered. It is never upgraded.",
			},
			"containerdConfig":    api["containerdConfig"],
			"allowNodeRecreation": {Kind: boolKind, Description: "Allow writing containerdConfig, which re-creates nodes. Default: false."},
		}},
		"onConflict": {
			Kind: enumKind, Enum: []string{"report", "overwrite"},
			Description: "What to do when someone else has set a feature differently. Default: report.",
		},
		"followDefaults": {Kind: boolKind, Description: "When a fleet default changes, members follow. Default: false."},
		"after":          afterSchema(),
		"rollout":        rolloutSchema(),
	}}
	root.walk("", func(_ string, n *node) {
		for name := range n.Fields {
			n.spell(name)
		}
		spellEnum(n)
	})
	return root
})

// falseIsOff is for YAML 1.1 decoders, which turn an unquoted off into false.
func falseIsOff(_ *reader, _ *place, value any) any {
	if value == false {
		return string(Off)
	}
	return value
}

func dropIfEmpty(_ *reader, _ *place, value any) any {
	if len(asMap(value)) == 0 {
		return nil
	}
	return value
}

func refuseNumericVersion(r *reader, at *place, value any) any {
	if _, isNumber := numberText(value); isNumber {
		return r.fail(at, `a version typed as a number is ambiguous, since 1.30 arrives as 1.3: make it a string, such as "1.30"`)
	}
	return value
}

func cleanMasterVersion(r *reader, at *place, value any) any {
	version, err := ParseVersion(asText(value))
	if err != nil {
		return r.fail(at, "%v", err)
	}
	return version.String()
}
