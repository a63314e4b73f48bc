package policy

import "sync"

// documentSchema says how to read a whole policy. It is built on first use, to keep that work out of a
// cold start that reads no policy.
var documentSchema = sync.OnceValue(func() *node {
	root := &node{
		Kind: blockKind, prepare: inTurn(refuseMisplacedFile, unwrapSpec), Description: "A Fleet Enroller policy.",
		// These fields are about the policy itself, and so are not layered.
		Fields: map[string]*node{
			"description": {Kind: textKind, Description: "A note for people. It has no effect."},
			"mode":        modeSchema(),
			"priority":    {Kind: integerKind, Description: "The higher priority wins, field by field. Default: 0."},
			"match":       matchSchema(),
			"rollout":     rolloutSchema(),
		},
	}
	api := loadAPISchemas()
	for _, field := range layeredFields {
		schema := field.schema
		if field.schemaFromAPI != nil {
			schema = field.schemaFromAPI(api)
		}
		root.addField(field.path, schema)
	}
	root.walk("", func(_ string, n *node) { n.addOwnSpellings() })
	return root
})

// unwrapSpec lets the whole policy, or part of it, be pasted into one field.
func unwrapSpec(r *reader, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	return r.liftSpec(at, entries)
}

func modeSchema() *node {
	mode := &node{
		Kind: enumKind, Enum: []string{string(Enforce), string(DryRun), string(Off)}, prepare: falseIsOff,
		Description: "Whether the policy is applied. Default: dryRun.",
	}
	mode.addSpellings(string(Off), "false")
	return mode
}

// falseIsOff is for YAML 1.1 decoders, which turn an unquoted off into false.
func falseIsOff(_ *reader, _ *place, value any) any {
	if value == false {
		return string(Off)
	}
	return value
}

// dropIfEmpty makes a block without fields count as omitted.
func dropIfEmpty(_ *reader, _ *place, value any) any {
	if len(asMap(value)) == 0 {
		return nil
	}
	return value
}
