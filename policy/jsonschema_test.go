package policy

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
)

func TestPublishedSchemaIsCurrent(t *testing.T) {
	if published, err := os.ReadFile("../docs/policy.schema.json"); err != nil || !bytes.Equal(published, JSONSchema()) {
		t.Errorf("docs/policy.schema.json is stale (%v): run go generate ./policy", err)
	}
}

func TestSchemaJudgesPolicies(t *testing.T) {
	schema, err := validator.NewCompiler().Compile("../docs/policy.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		fullPolicy: true,
		toJSON(t, valid(t, "p", fullPolicy).Document()):          true,
		`features: {mesh: {management: MANAGEMENT_AUTOMATIC}}`:   true,
		`features: {mesh: {managed: MANAGEMENT_AUTOMATIC}}`:      false,
		`cluster: {minMasterVersion: 1.30}`:                      false,
		under(authAt, `[{oidcConfig: {clientSecret: hunter2}}]`): false,
	} {
		doc, _ := validator.UnmarshalJSON(strings.NewReader(toJSON(t, typed(t, text))))
		if err := schema.Validate(doc); (err == nil) != want {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestManualsExamplesAreValid(t *testing.T) {
	page, err := os.ReadFile("../docs/policies.md")
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(page, -1)
	if len(examples) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, example := range examples {
		valid(t, "p", string(example[1]))
	}
}
