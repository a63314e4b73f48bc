package policy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// layered layers policies written as "PRIORITY {document}", with the ids a, b, c.
func layered(t *testing.T, sources Sources, texts ...string) Desired {
	t.Helper()
	var policies []*Policy
	for i, text := range texts {
		priority, doc, _ := strings.Cut(text, " {")
		policies = append(policies, valid(t, string(rune('a'+i)), "{priority: "+priority+", "+doc))
	}
	return Layer(policies, web, sources)
}

func TestLayerEveryBlock(t *testing.T) {
	yes := true
	got := layered(t, Sources{},
		`1 {fleet: {project: f, location: "{location}", enableFeatures: true, scopes: [x]}, onConflict: overwrite, features: {identityservice: {}}, after: {mesh: identityservice}}`,
		`2 {fleet: {membershipId: "{project}-{labels.odd}", enableFeatures: false, workloadIdentity: true, scopes: ["{project}"]}, followDefaults: true,
		    cluster: {minMasterVersion: "1.30", allowNodeRecreation: true, containerdConfig: {writableCgroups: {enabled: false}}}}`)
	want := Desired{
		Policies: []string{"b", "a"},
		Fleet:    Fleet{Project: "f", Location: "europe-west4", MembershipID: "acme-prod-{name}", WorkloadIdentity: &yes, Scopes: []string{"acme-prod"}},
		Features: map[feature.Name]feature.Spec{feature.IdentityService: {}},
		Cluster:  Cluster{MinMasterVersion: "1.30", AllowNodeRecreation: true, ContainerdConfig: feature.Spec{"writableCgroups": map[string]any{"enabled": false}}},
		After:    map[feature.Name][]feature.Name{feature.ServiceMesh: {feature.IdentityService}}, Overwrite: true, FollowDefaults: true,
		Sources: map[feature.Path]string{
			"fleet.project": "a", "fleet.location": "a", "onConflict": "a", "features.identityservice": "a", "after.servicemesh": "a",
			"fleet.membershipId": "b", "fleet.enableFeatures": "b", "fleet.workloadIdentity": "b", "fleet.scopes": "b", "followDefaults": "b",
			"cluster.minMasterVersion": "b", "cluster.allowNodeRecreation": "b", "cluster.containerdConfig.writableCgroups.enabled": "b",
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLayer(t *testing.T) {
	sources, _ := ParseSources("git.example/acme/prod")
	const cm = "features.configmanagement"
	git := func(fields string) string { return under(gitAt, "{"+fields+"}") }
	oci, byDefault := under(syncAt+".oci.policyDir", "o"), under(cm, "{}")
	off, pinned := under(syncAt+".enabled", "false"), under(cm+".version", "1.20.0")
	for name, test := range map[string]struct {
		policies    []string
		spec, flaws string
	}{
		"field by field":             {[]string{"1 " + git("policyDir: a, syncRev: r"), "2 " + git("policyDir: b")}, "{configSync: {git: {policyDir: b, syncRev: r}}}", ""},
		"equal after filling":        {[]string{"1 " + git(`policyDir: "{name}"`), "1 " + git("policyDir: web")}, "{configSync: {git: {policyDir: web}}}", ""},
		"conflict hides lower":       {[]string{"1 " + git("policyDir: a"), "1 " + git("policyDir: b"), "0 " + git("policyDir: c")}, "{}", "PolicyConflict " + gitAt + ".policyDir [a b];"},
		"overridden conflict":        {[]string{"1 " + git("policyDir: a"), "1 " + git("policyDir: b"), "2 " + git("policyDir: c")}, "{configSync: {git: {policyDir: c}}}", ""},
		"default masks":              {[]string{"2 " + byDefault, "1 " + git("policyDir: a"), "1 " + git("policyDir: b")}, "{}", ""},
		"fields above a default":     {[]string{"2 " + git("syncRev: r"), "1 " + byDefault, "0 " + git("policyDir: a")}, "{configSync: {git: {syncRev: r}}}", ""},
		"default against fields":     {[]string{"1 " + byDefault, "1 " + oci}, "{}", "PolicyConflict " + cm + " [a b];"},
		"alternative replaces":       {[]string{"1 " + git("policyDir: a"), "2 " + oci}, "{configSync: {oci: {policyDir: o}}}", ""},
		"alternatives conflict":      {[]string{"1 " + git("policyDir: a"), "1 " + oci}, "{}", "PolicyConflict " + gitAt + " [a b];"},
		"overridden alternatives":    {[]string{"1 " + git("policyDir: a"), "1 " + oci, "2 " + git("syncRev: r")}, "{configSync: {git: {policyDir: a, syncRev: r}}}", ""},
		"missing label hides lower":  {[]string{"2 " + git(`policyDir: "{labels.team}"`), "1 " + git("policyDir: a")}, "{}", "PlaceholderUnfilled " + gitAt + ".policyDir [a];"},
		"empty label":                {[]string{"1 " + git(`policyDir: "a{labels.empty}"`)}, "{}", "PlaceholderUnfilled " + gitAt + ".policyDir [a];"},
		"overridden missing label":   {[]string{"1 " + git(`policyDir: "{labels.team}"`), "2 " + git("policyDir: a")}, "{configSync: {git: {policyDir: a}}}", ""},
		"double braces":              {[]string{"1 " + git(`policyDir: "{{name}}"`)}, `{configSync: {git: {policyDir: "{web}"}}}`, ""},
		"placeholders in lists":      {[]string{"1 " + under(syncAt+".deploymentOverrides", `[{deploymentName: "{name}"}]`)}, `{configSync: {deploymentOverrides: [{deploymentName: web}]}}`, ""},
		"filled source is allowed":   {[]string{"1 " + git(`syncRepo: "git@git.example:acme/{labels.env}"`)}, `{configSync: {git: {syncRepo: "git@git.example:acme/prod"}}}`, ""},
		"filled source is refused":   {[]string{"1 " + git(`syncRepo: "https://git.example/acme/{name}"`)}, "{}", "SourceNotAllowed " + gitAt + ".syncRepo [a];"},
		"label is no fleet project":  {[]string{`1 {fleet: {project: "{labels.odd}"}}`}, "null", "PlaceholderUnfilled fleet.project [a];"},
		"label is no fleet location": {[]string{`1 {fleet: {location: "{labels.env}"}}`}, "null", "PlaceholderUnfilled fleet.location [a];"},
		"off has no source":          {[]string{"2 " + off, "1 " + git(`syncRepo: git.example/acme/prod, policyDir: "{labels.team}"`)}, "{configSync: {enabled: false}}", ""},
		"a higher source is on":      {[]string{"1 " + off, "2 " + git("syncRepo: git.example/acme/prod")}, "{configSync: {git: {syncRepo: git.example/acme/prod}}}", ""},
		"a higher directory is not":  {[]string{"1 " + off, "2 " + git("policyDir: a")}, "{configSync: {enabled: false}}", ""},
		"off against a source":       {[]string{"1 " + off, "1 " + git("syncRepo: git.example/acme/prod")}, "{}", "PolicyConflict " + syncAt + ".enabled [a b];"},
		"a higher switch turns a lower source on": {
			[]string{"1 " + under(syncAt, "{enabled: false, git: {syncRepo: git.example/acme/prod}}"), "2 " + under(syncAt+".enabled", "true")},
			"{configSync: {enabled: true, git: {syncRepo: git.example/acme/prod}}}", "",
		},
		"another repository's fields": {
			[]string{"1 " + git("syncRepo: git.example/acme/prod/a, syncRev: r, secretType: ssh, httpsProxy: p"), "2 " + git("syncRepo: git.example/acme/prod/b"), "0 " + git("policyDir: any")},
			"{configSync: {git: {syncRepo: git.example/acme/prod/b, httpsProxy: p, policyDir: any}}}", "",
		},
		"the same repository's fields": {
			[]string{"1 " + git(`syncRepo: "git.example/acme/{labels.env}", syncRev: r`), "2 " + git("syncRepo: git.example/acme/prod.git")},
			"{configSync: {git: {syncRepo: git.example/acme/prod.git, syncRev: r}}}", "",
		},
		"automatic replaces a version": {[]string{"1 " + pinned, "2 " + under(cm+".management", "automatic")}, "{management: MANAGEMENT_AUTOMATIC}", ""},
		"a version replaces automatic": {[]string{"2 " + pinned, "1 " + under(cm+".management", "automatic")}, "{version: 1.20.0}", ""},
		"manual goes with a version":   {[]string{"1 " + pinned, "1 " + under(cm+".management", "manual")}, "{version: 1.20.0, management: MANAGEMENT_MANUAL}", ""},
		"cycle from layering": {
			[]string{"1 {after: {mesh: identityservice}}", "2 {after: {identityservice: mesh}}"}, "null",
			"PolicyConflict after.identityservice [a b];PolicyConflict after.servicemesh [a b];",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, flaws := layered(t, sources, test.policies...), ""
			for _, flaw := range got.Flaws {
				flaws += fmt.Sprintf("%s %s %v;", flaw.Kind, flaw.Field, flaw.Policies)
				if got.Sources[flaw.Field] != "" || !strings.Contains(flaw.Message, flaw.Policies[0]+" ") && !strings.Contains(flaw.Message, "policy "+flaw.Policies[0]) {
					t.Errorf("flaw %+v, sources %v", flaw, got.Sources)
				}
			}
			spec := toJSON(t, got.Features[feature.ConfigManagement])
			if spec != toJSON(t, typed(t, "want: "+test.spec)["want"]) || flaws != test.flaws || len(got.After) > 0 {
				t.Errorf("spec %s, flaws %s, after %v", spec, flaws, got.After)
			}
		})
	}
}

func TestFlawsUnder(t *testing.T) {
	d := Desired{Flaws: []Flaw{{Field: "fleet.project"}, {Field: "features.servicemesh"}}}
	for path, want := range map[feature.Path]int{"": 2, "fleet": 1, "fleet.project": 1, "fleet.location": 0, "features.servicemesh.management": 1, "feat": 0} {
		if got := d.FlawsUnder(path); len(got) != want {
			t.Errorf("%s: %+v", path, got)
		}
	}
}

func TestResultsAreCopies(t *testing.T) {
	p := valid(t, "p", fullPolicy)
	before := toJSON(t, []any{p.Document(), Layer([]*Policy{p}, web, Sources{})})
	clear(asMap(p.Document()["fleet"]))
	for _, spec := range Layer([]*Policy{p}, web, Sources{}).Features {
		for _, leaf := range spec.Leaves() {
			clear(asList(leaf))
		}
	}
	if after := toJSON(t, []any{p.Document(), Layer([]*Policy{p}, web, Sources{})}); after != before {
		t.Errorf("the policy changed to %s", after)
	}
}
