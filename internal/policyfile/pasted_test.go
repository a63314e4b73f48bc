package policyfile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/policy"
)

// pastedFiles gives, for each file in testdata/pasted, the features that it is read as, or its last issue.
var pastedFiles = map[string]struct{ features, issue string }{
	"apply-spec-no-source-type.yaml": {features: `{configmanagement: {configSync: {enabled: true,
		git: {syncRepo: "https://git.example/acme/config", syncBranch: trunk, policyDir: base, secretType: none}}}}`},
	"apply-spec-other-fields.yaml": {features: `{configmanagement: {management: MANAGEMENT_UNSPECIFIED, configSync: {enabled: true, deploymentOverrides: [{
		deploymentName: root-reconciler, deploymentNamespace: config-management-system, containers: [{containerName: git-sync, memoryLimit: 300Mi}]}]}}}`},
	"client-config.yaml": {features: `{identityservice: {authMethods: [{name: staff,
		oidcConfig: {clientId: acme-gke, issuerUri: "https://login.acme.example", userClaim: email}}]}}`},
	"connector-manifest.yaml": {features: `{configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none}}}}`},
	"fullwidth-mode.yaml":     {features: `null`},
	"json-comment.json":       {issue: ":1: error: JSON has no // or /* comments"},
}

func TestPastedFiles(t *testing.T) {
	files, err := Load([]string{"testdata/pasted"}, policy.Sources{})
	if err != nil || len(files) != len(pastedFiles) {
		t.Fatalf("%d files for %d outcomes: %v", len(files), len(pastedFiles), err)
	}
	for _, f := range files {
		t.Run(f.ID, func(t *testing.T) {
			want := pastedFiles[filepath.Base(f.Path)]
			if want.issue != "" {
				if f.Valid() || !strings.Contains(f.Issues[len(f.Issues)-1].String(), want.issue) {
					t.Errorf("got %v, want %q", f.Issues, want.issue)
				}
				return
			}
			if len(f.Issues) > 0 || f.Policy.Mode != policy.Enforce {
				t.Fatalf("got %+v, want an enforced policy with no issues", f)
			}
			wantFeatures, err := policy.Decode(want.features)
			if err != nil {
				t.Fatal(err)
			}
			got, _ := json.Marshal(f.Policy.Document()["features"])
			wanted, _ := json.Marshal(wantFeatures)
			if string(got) != string(wanted) {
				t.Errorf("\n got %s\nwant %s", got, wanted)
			}
		})
	}
}

func TestIssuesInPastedFilesHaveTheirLine(t *testing.T) {
	for _, c := range []struct {
		file, old, typed string
		line             int
	}{
		{file: "apply-spec-no-source-type.yaml", old: "secretType: none", typed: "secretType: nobody", line: 12},
		{file: "apply-spec-other-fields.yaml", old: "upgrades: manual", typed: "upgrades: never", line: 7},
		{file: "apply-spec-other-fields.yaml", old: "upgrades: manual", typed: "policyController: {enabled: true}", line: 7},
		{file: "client-config.yaml", old: "userClaim: email", typed: "userClam: email", line: 15},
		{file: "connector-manifest.yaml", old: "secretType: none", typed: "secretType: nobody", line: 13},
	} {
		text, err := os.ReadFile(filepath.Join("testdata/pasted", c.file))
		if err != nil {
			t.Fatal(err)
		}
		f := readSaved(t, c.file, strings.Replace(string(text), c.old, c.typed, 1))
		if len(f.Issues) == 0 || f.Issues[0].Line != c.line || f.Issues[len(f.Issues)-1].Line != c.line {
			t.Errorf("%s with %s: %v, want issues on line %d only", c.file, c.typed, f.Issues, c.line)
		}
	}
}
