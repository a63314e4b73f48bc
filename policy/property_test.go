package policy

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/fleet-enroller/enroller/internal/feature"
)

const fullPolicy = `
description: Production
mode: enforce
priority: 10
match:
  projects: [acme-prod-*, "200"]
  folders: ["42"]
  locations: [europe-*]
  names: [web-*]
  labels: {env: prod, cost_center: "7"}
  where: '!cluster.autopilot'
fleet: {project: acme-fleet, location: global, membershipId: "{project}-{name}", workloadIdentity: true, enableFeatures: false, scopes: [payments]}
features:
  servicemesh: {management: MANAGEMENT_AUTOMATIC}
  configmanagement:
    version: "1.20.0"
    configSync:
      sourceFormat: unstructured
      git: {syncRepo: "https://git.example/acme/config", policyDir: "clusters/{name}", secretType: none, syncWaitSecs: "20"}
  policycontroller:
    policyControllerHubConfig:
      auditIntervalSeconds: "0"
      installSpec: INSTALL_SPEC_ENABLED
      exemptableNamespaces: [kube-system, istio-system]
      monitoring: {backends: [PROMETHEUS, CLOUD_MONITORING]}
      policyContent: {bundles: {cis-k8s-v1.5.1: {}, pss_baseline: {exemptedNamespaces: [a]}}}
      deploymentConfigs: {admission: {replicaCount: "3"}}
  identityservice:
    authMethods: [{name: sso, oidcConfig: {clientId: a, clientSecret: projects/p/secrets/s/versions/1}}]
cluster:
  minMasterVersion: "1.30"
  containerdConfig: {writableCgroups: {enabled: true}}
  allowNodeRecreation: false
onConflict: overwrite
followDefaults: true
after: {configmanagement: [servicemesh]}
rollout: {waves: ["2", 10%, 100%], soak: 10m, maxFailures: 1, paused: true, canaries: {ring: a}}
`

func checkRoundTrip(t *testing.T, p *Policy) {
	t.Helper()
	stored := toJSON(t, p.Document())
	var doc map[string]any
	if err := json.Unmarshal([]byte(stored), &doc); err != nil {
		t.Fatal(err)
	}
	if again, report := Parse(p.ID, doc, Sources{}); !report.Valid() || !reflect.DeepEqual(again.Document(), p.Document()) {
		t.Fatalf("%s came back as %s: %+v", stored, toJSON(t, again.Document()), report.Errors)
	}
}

type respeller struct{ *rand.Rand }

var capital = regexp.MustCompile(`[A-Z]`)

func (r respeller) pick(choices ...any) any { return choices[r.IntN(len(choices))] }

func (r respeller) name(name string) string {
	if name == "servicemesh" {
		name = asText(r.pick(name, "mesh", "serviceMesh"))
	}
	return asText(r.pick(name, strings.ToUpper(name), " "+name+" ", strings.ToLower(capital.ReplaceAllString(name, "_$0"))))
}

// value writes a clean value in one of the ways that mean the same.
func (r respeller) value(n *node, value any) any {
	switch n.Kind {
	case blockKind, mapKind:
		out := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(asMap(value))) {
			if n.Kind == mapKind {
				out[key] = r.value(n.Elem, asMap(value)[key])
			} else {
				out[r.name(key)] = r.value(n.Fields[key], asMap(value)[key])
			}
		}
		for _, name := range n.names() {
			if asMap(value)[name] == nil && r.IntN(5) == 0 {
				out[r.name(name)] = nil
			}
		}
		asJSON, _ := json.MarshalIndent(out, "", "\t")
		asYAML, _ := yaml.Marshal(out)
		return r.pick(out, out, out, out, []any{out}, string(asJSON), string(asYAML))
	case listKind:
		var out []any
		for _, item := range asList(value) {
			out = append(out, r.value(n.Elem, item))
		}
		if n.set {
			r.Shuffle(len(out), func(i, j int) { out[i], out[j] = out[j], out[i] })
		}
		if n.Elem.Kind == blockKind {
			return r.pick(out, out[0])
		}
		return r.pick(out, strings.Join(asTexts(value), " , "))
	case enumKind:
		return r.name(strings.TrimPrefix(asText(value), asText(r.pick("", "MANAGEMENT_", "INSTALL_SPEC_"))))
	}
	text := fmt.Sprint(value)
	if whole, err := strconv.Atoi(text); err == nil {
		return r.pick(text, whole, int64(whole), float64(whole))
	}
	return r.pick(value, " "+text+"\u00a0")
}

func TestRespellingNeverChangesMeaning(t *testing.T) {
	want := valid(t, "p", fullPolicy)
	checkRoundTrip(t, want)
	for seed := range uint64(150) {
		spelt := respeller{rand.New(rand.NewPCG(seed, 1))}.value(documentSchema(), typed(t, fullPolicy))
		doc := asMap(spelt)
		if doc == nil {
			doc = map[string]any{"spec": spelt}
		}
		before := toJSON(t, doc)
		got, report := Parse("p", doc, Sources{})
		if diff := cmp.Diff(want.Document(), got.Document()) + cmp.Diff(want.Rollout, got.Rollout); diff != "" {
			t.Fatalf("seed %d: %s\n%+v\n%s", seed, before, report.Errors, diff)
		}
		if toJSON(t, doc) != before {
			t.Fatalf("seed %d: Parse changed its input", seed)
		}
	}
}

func randomPolicy(t *testing.T, r respeller, id string, priority int) *Policy {
	return valid(t, id, fmt.Sprintf(`{priority: %d, fleet: {project: %s}, after: %s, features: {mesh: %s, configmanagement: %s, policycontroller: %s}}`, priority,
		r.pick("null", "a", "b", `"{labels.none}"`),
		r.pick("null", "{mesh: configmanagement}", "{configmanagement: mesh}", "{mesh: []}"),
		r.pick("null", "{}", "{management: automatic}", "{management: manual}", "{configApi: istio}"),
		r.pick("null", "{}", "{version: 1.20.0}", `{configSync: {git: {policyDir: "{name}"}}}`, "{configSync: {git: {policyDir: b, syncRev: c}}}", "{configSync: {oci: {policyDir: d}}}"),
		r.pick("null", under("policyControllerHubConfig.exemptableNamespaces", asText(r.pick("[a, b]", "[b, a]", "[c]")))),
	))
}

func TestOrderNeverChangesLayering(t *testing.T) {
	for seed := range uint64(200) {
		r := respeller{rand.New(rand.NewPCG(seed, 2))}
		var policies []*Policy
		for i := range 2 + r.IntN(4) {
			policies = append(policies, randomPolicy(t, r, fmt.Sprint("p", i), r.IntN(3)))
		}
		want := Layer(policies, web, Sources{})
		for range 4 {
			r.Shuffle(len(policies), func(i, j int) { policies[i], policies[j] = policies[j], policies[i] })
			if got := Layer(policies, web, Sources{}); !reflect.DeepEqual(want, got) {
				t.Fatalf("seed %d: %s", seed, cmp.Diff(want, got))
			}
		}
	}
}

func TestDistinctPrioritiesLayerLikeMerging(t *testing.T) {
	for seed := range uint64(200) {
		r := respeller{rand.New(rand.NewPCG(seed, 3))}
		var policies []*Policy
		want := map[feature.Name]feature.Spec{}
		for i := range 4 {
			p := randomPolicy(t, r, fmt.Sprint("p", i), i)
			policies = append(policies, p)
			for name, spec := range Layer([]*Policy{p}, web, Sources{}).Features {
				if len(spec) > 0 {
					spec = feature.Lookup(string(name)).Merge(want[name], spec)
				}
				want[name] = spec
			}
		}
		if diff := cmp.Diff(want, Layer(policies, web, Sources{}).Features); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}
