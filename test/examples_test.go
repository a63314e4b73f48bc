package test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

// exampleWorld has what the examples refer to, and creates a cluster that each matches.
const exampleWorld = `
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}', ENROLLER_SOURCES: git.example/acme}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - secret: {project: acme-fleet, name: sso, value: hush-first}
steps:
  - cluster:
      project: acme-prod
      location: europe-west4
      name: web
      initialClusterVersion: 1.31.2-gke.1200
      resourceLabels: {env: prod}
      workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}
`

// secretMark starts the value of every secret in these tests and their scenarios.
const secretMark = "hush-"

// exampleOutcomes says, for each file in examples/, what its fleet has and what its cluster ends with.
var exampleOutcomes = map[string]struct {
	features map[string]string // each feature's fleet default, if any
	live     string
}{
	"fleet-defaults.yaml": {
		features: map[string]string{
			"servicemesh":      `{mesh: {management: MANAGEMENT_AUTOMATIC}}`,
			"configmanagement": `{configmanagement: {configSync: {enabled: true, sourceFormat: unstructured}}}`,
		},
		live: `features: [` +
			memberSpec(`origin: {type: FLEET}, mesh: {management: MANAGEMENT_AUTOMATIC}`) + `, ` +
			memberSpec(`origin: {type: FLEET}, configmanagement: {configSync: {enabled: true, sourceFormat: unstructured}}`) + `]`,
	},
	"production.yaml": {
		features: map[string]string{"servicemesh": "", "configmanagement": ""},
		live: `features: [` + memberSpec(`mesh: {management: MANAGEMENT_AUTOMATIC}`) + `, ` +
			memberSpec(`configmanagement: {configSync: {enabled: true, sourceFormat: unstructured, git: {
				syncRepo: "https://git.example/acme/config", syncBranch: main, secretType: token,
				policyDir: clusters/acme-prod/europe-west4/web}}}`) + `]`,
	},
	"policy-baseline.yaml": {
		features: map[string]string{"configmanagement": ""},
		live: `features: [` + memberSpec(`configmanagement: {configSync: {enabled: true, sourceFormat: unstructured, preventDrift: true, git: {
			syncRepo: "https://git.example/acme/config", syncBranch: main, secretType: none, policyDir: baseline}}}`) + `]`,
	},
	"private-registry.yaml": {
		live: `clusters: [{nodePoolDefaults: {nodeConfigDefaults: {containerdConfig: {privateRegistryAccessConfig: {
			enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.acme.example],
			gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/registry-ca/versions/1}}]}}}}}]`,
	},
	"sso.yaml": {
		features: map[string]string{"identityservice": ""},
		live: `calls: [{body: {spec: {identityservice: {authMethods: [{oidcConfig: {clientSecret: hush-first}}]}}}}], features: [` +
			memberSpec(`identityservice: {authMethods: [{name: sso, oidcConfig: {
				issuerUri: "https://login.acme.example", clientId: gke, scopes: "email,groups", userClaim: email, groupsClaim: groups}}]}`) + `]`,
	},
}

func memberSpec(fields string) string {
	return `{membershipSpecs: {projects/100/locations/europe-west4/memberships/web: {` + fields + `}}}`
}

func TestExamples(t *testing.T) {
	t.Parallel()
	files, err := os.ReadDir("../examples")
	if err != nil {
		t.Fatal(err)
	}
	if len(files) != len(exampleOutcomes) {
		t.Errorf("examples/ has %d files, and exampleOutcomes has %d", len(files), len(exampleOutcomes))
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			t.Parallel()
			if _, err := scenario.Run(exampleScenario(t, file.Name()), scenario.Options{}); err != nil {
				t.Error(err)
			}
		})
	}
}

func exampleScenario(t *testing.T, file string) *scenario.Scenario {
	want, known := exampleOutcomes[file]
	if !known {
		t.Fatalf("examples/%s is not tested: add it to exampleOutcomes", file)
	}
	doc, err := os.ReadFile(filepath.Join("..", "examples", file))
	if err != nil {
		t.Fatal(err)
	}
	id := strings.TrimSuffix(file, ".yaml")
	s, err := scenario.Parse("exampleWorld", []byte(exampleWorld))
	if err != nil {
		t.Fatal(err)
	}
	for name, config := range want.features {
		s.Given = append(s.Given, scenario.Step{Feature: &scenario.Feature{Project: "acme-fleet", Name: name, FleetDefaultMemberConfig: exampleMap(t, config)}})
	}
	s.Given = append(s.Given, scenario.Step{Policy: &scenario.Policy{ID: id, Doc: exampleMap(t, string(doc))}})
	s.Expect = exampleMap(t, `{
		policyStatus: {`+id+`: {valid: true, errors: [], warnings: []}},
		records: {acme-prod_europe-west4_web: {state: Enrolled, policies: [`+id+`], warnings: null}},
		memberships: [{name: projects/acme-fleet/locations/europe-west4/memberships/web}], `+want.live+`}`)
	return s
}

func exampleMap(t *testing.T, text string) (fields map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}

// TestSecretsGoOnlyToHub looks after every step, since a later one may overwrite a record.
func TestSecretsGoOnlyToHub(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("scenarios/settings/secret-*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios with secrets: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			s := loadScenarioFile(t, strings.TrimSuffix(file, ".yaml"))
			world, err := scenario.New(s, scenario.Options{KeepLogs: true})
			if err != nil {
				t.Fatal(err)
			}
			defer world.Close()
			for i, step := range s.Steps {
				if err := world.Apply(step); err != nil {
					t.Fatal(err)
				}
				r := world.Result()
				for name, kept := range map[string]any{"records": r.Records, "history": r.History, "policyStatus": r.PolicyStatus, "logs": r.Logs} {
					if holdsSecret(t, kept) {
						t.Errorf("after step %d, a secret is in %s", i, name)
					}
				}
			}
			if r := world.Result(); !holdsSecret(t, r.Calls) || len(r.Logs) == 0 || len(r.History) == 0 {
				t.Error("the scenario proves nothing: it must send a secret, log, and leave a history")
			}
		})
	}
}

func holdsSecret(t *testing.T, value any) bool {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Contains(text, []byte(secretMark))
}
