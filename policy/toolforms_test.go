package policy

import (
	"strings"
	"testing"
)

const (
	configAt   = "features.configmanagement"
	identityAt = "features.identityservice"
	repo       = `syncRepo: "https://git.example/a"`
)

// toolForm is something that another tool reads or prints, pasted at a path.
type toolForm struct {
	name, at, typed string
	// want is the clean value at that path. It is empty if there are errors.
	want             string
	errors, warnings []string
}

func checkToolForms(t *testing.T, forms []toolForm) {
	t.Helper()
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) {
			text := under(form.at, form.typed)
			doc := typed(t, text)
			doc["match"] = "all: true"
			p, report := Parse("p", doc, Sources{})
			checkIssues(t, text, report.Errors, form.errors)
			checkIssues(t, text, report.Warnings, form.warnings)
			if !report.Valid() {
				return
			}
			top, _, _ := strings.Cut(form.at, ".")
			got, want := toJSON(t, p.Document()[top]), toJSON(t, typed(t, under(form.at, form.want))[top])
			if got != want {
				t.Errorf("\n got %s\nwant %s", got, want)
			}
			checkRoundTrip(t, p)
		})
	}
}

func TestApplySpecs(t *testing.T) {
	apply := func(spec string) string { return `{applySpecVersion: 1, spec: {` + spec + `}}` }
	checkToolForms(t, []toolForm{
		{
			name: "git and enabled are assumed", at: configAt,
			typed: apply(`configSync: {` + repo + `, syncWait: 30, preventDrift: true}`),
			want:  `{configSync: {enabled: true, preventDrift: true, git: {` + repo + `, syncWaitSecs: "30"}}}`,
		},
		{name: "no source", at: configAt, typed: apply(`configSync: {}`), want: `{configSync: {enabled: true}}`},
		{name: "a source with no values", at: configAt, typed: apply(`configSync: {syncRepo: null}`), want: `{configSync: {enabled: true}}`},
		{name: "off", at: configAt, typed: apply(`configSync: {enabled: false}`), want: `{configSync: {enabled: false}}`},
		{name: "no configSync", at: configAt, typed: apply(`version: 1.20.0, upgrades: ""`), want: `{version: 1.20.0}`},
		{
			name: "a source in the API's form", at: configAt,
			typed: apply(`configSync: {oci: {syncRepo: r.example/a}}`),
			want:  `{configSync: {enabled: true, oci: {syncRepo: r.example/a}}}`,
		},
		{
			name: "what fetch-for-apply prints for an image", at: configAt,
			typed:    apply(`upgrades: null, cluster: null, configSync: {sourceType: oci, syncRepo: r.example/a, syncBranch: master, httpsProxy: null}`),
			want:     `{configSync: {enabled: true, oci: {syncRepo: r.example/a}}}`,
			warnings: []string{syncAt + ".syncBranch: this field is for git"},
		},
		{
			name: "automatic upgrades", at: configAt, typed: apply(`upgrades: auto`), want: `{management: MANAGEMENT_AUTOMATIC}`,
			warnings: []string{configAt + ".management: Google has deprecated"},
		},
		{name: "manual upgrades", at: configAt, typed: apply(`upgrades: manual`), want: `{management: MANAGEMENT_UNSPECIFIED}`},
		{
			name: "empty choices", at: configAt,
			typed: apply(`configSync: {` + repo + `, sourceType: "", sourceFormat: ""}`),
			want:  `{configSync: {enabled: true, git: {` + repo + `}}}`,
		},
		{name: "other upgrades", at: configAt, typed: apply(`upgrades: true`), errors: []string{configAt + ".upgrades: the boolean true is not a value"}},
		{name: "another version", at: configAt, typed: `{applySpecVersion: 2}`, errors: []string{configAt + ".applySpecVersion: only one"}},
		{name: "configSync is no map", at: configAt, typed: apply(`configSync: true`), errors: []string{syncAt + ": this needs a map"}},
		{name: "a misspelt field", at: configAt, typed: apply(`configSync: {enabeld: false}`), errors: []string{syncAt + ".enabeld: unknown field: did you mean enabled?"}},
		{name: "outside a feature", at: "features", typed: apply(`configSync: {}`), errors: []string{"features.applySpecVersion: this is gcloud's apply spec"}},
		{name: "the API's form assumes nothing", at: syncAt, typed: `{preventDrift: true}`, want: `{preventDrift: true}`},
	})
}

func TestClientConfigs(t *testing.T) {
	config := func(spec string) string {
		return `{apiVersion: authentication.gke.io/v2alpha1, kind: ClientConfig, metadata: {name: default}, status: {}, spec: {` + spec + `}}`
	}
	method := func(fields string) string { return config(`authentication: [{name: m, ` + fields + `}]`) }
	clean := func(fields string) string { return `{authMethods: [{name: m, ` + fields + `}]}` }
	const options = identityAt + ".identityServiceOptions"
	checkToolForms(t, []toolForm{
		{
			name: "as kubectl prints it", at: identityAt,
			typed: config(`name: web, server: "https://10.0.0.1", internalServer: "", certificateAuthorityData: YQ==, authentication: [{name: m, proxy: "",
				oidc: {clientID: a, clientSecret: "", userPrefix: "-", groupPrefix: "", cloudConsoleRedirectURI: b, kubectlRedirectURI: c}}]`),
			want: clean(`oidcConfig: {clientId: a, userPrefix: "-", kubectlRedirectUri: c}`),
		},
		{name: "without its kind", at: identityAt, typed: `{spec: {authentication: [{name: m, google: {disable: true}}]}}`, want: clean(`googleConfig: {disable: true}`)},
		{name: "only its spec", at: identityAt, typed: `{authentication: [{name: m, oidc: {clientID: a, cloudConsoleRedirectURI: b}}]}`, want: clean(`oidcConfig: {clientId: a}`)},
		{name: "Azure AD", at: identityAt, typed: method(`azureAD: {clientID: a, tenant: b}`), want: clean(`azureadConfig: {clientId: a, tenant: b}`)},
		{
			name: "SAML", at: identityAt,
			typed: method(`saml: {idpEntityID: a, idpSingleSignOnURI: b, idpCertificateDataList: [c], attributeMapping: {team: d}}`),
			want:  clean(`samlConfig: {identityProviderId: a, identityProviderSsoUri: b, identityProviderCertificates: [c], attributeMapping: {team: d}}`),
		},
		{
			name: "an LDAP certificate is not decoded", at: identityAt,
			typed: method(`ldap: {server: {host: a, certificateAuthorityData: YQ==}}`),
			want:  clean(`ldapConfig: {server: {host: a, certificateAuthorityData: WVE9PQ==}}`),
		},
		{name: "minutes", at: identityAt, typed: config(`identityServiceOptions: {sessionDuration: 60}`), want: `{identityServiceOptions: {sessionDuration: 3600s}}`},
		{name: "too many minutes", at: identityAt, typed: config(`identityServiceOptions: {sessionDuration: 3600}`), errors: []string{options + ".sessionDuration: a ClientConfig gives this in minutes"}},
		{name: "no minutes in the API's form", at: options, typed: `{sessionDuration: 60}`, errors: []string{options + ".sessionDuration: 60 is not a length of time"}},
		{name: "a plaintext secret", at: identityAt, typed: method(`oidc: {clientSecret: hunter2}`), errors: []string{authAt + "[0].oidcConfig.clientSecret: a secret cannot be written"}},
		{name: "a misspelt field", at: identityAt, typed: method(`oidc: {groupClaim: a}`), errors: []string{authAt + "[0].oidcConfig.groupClaim: unknown field: did you mean groupsClaim?"}},
		{name: "nothing set", at: identityAt, typed: config(`name: web, authentication: []`), errors: []string{identityAt + ": this ClientConfig sets nothing"}},
		{name: "another kind", at: identityAt, typed: `{kind: Secret, data: {}}`, errors: []string{identityAt + `.kind: a manifest of kind "Secret" cannot be read here: paste a ClientConfig`}},
		{name: "outside a feature", at: "features", typed: method(`oidc: {}`), errors: []string{"features.kind: this is a ClientConfig"}},
	})
}

func TestConnectorManifests(t *testing.T) {
	manifest := func(spec string) string {
		return `{apiVersion: gkehub.cnrm.cloud.google.com/v1beta1, kind: GKEHubFeatureMembership, metadata: {name: a}, spec: {location: global, featureRef: {name: f}, ` + spec + `}}`
	}
	account := func(reference string) string {
		return manifest(`configmanagement: {configSync: {git: {gcpServiceAccountRef: ` + reference + `}}}`)
	}
	checkToolForms(t, []toolForm{
		{name: "the mesh", at: meshAt, typed: manifest(`mesh: {management: MANAGEMENT_AUTOMATIC}`), want: `{management: MANAGEMENT_AUTOMATIC}`},
		{
			name: "an account by resource name", at: configAt,
			typed: account(`{external: projects/b/serviceAccounts/a@b.example}`),
			want:  `{configSync: {git: {gcpServiceAccountEmail: a@b.example}}}`,
		},
		{name: "an account by address", at: configAt, typed: account(`{external: a@b.example}`), want: `{configSync: {git: {gcpServiceAccountEmail: a@b.example}}}`},
		{name: "an account by name", at: configAt, typed: account(`{name: a}`), errors: []string{gitAt + ".gcpServiceAccountEmail: this names a Config Connector resource"}},
		{
			name: "what has no effect", at: configAt,
			typed: manifest(`configmanagement: {version: 1.20.0}, membershipRef: {name: web}, mesh: {}, projectRef: {external: p}`),
			want:  `{version: 1.20.0}`,
			warnings: []string{
				configAt + ".membershipRef: this does not choose the cluster",
				configAt + ".mesh: only the manifest's configmanagement block is read here: move this one to features.servicemesh",
				configAt + ".projectRef: this does not choose the fleet",
			},
		},
		{name: "wrongly indented", at: configAt, typed: manifest(`configmanagement: {}, configSync: {}`), errors: []string{syncAt + ": a GKEHubFeatureMembership has no such field"}},
		{name: "another feature's", at: configAt, typed: manifest(`mesh: {}`), errors: []string{configAt + ": this GKEHubFeatureMembership needs one spec.configmanagement"}},
		{name: "another kind", at: configAt, typed: `{apiVersion: v1, kind: RootSync, spec: {git: {}}}`, errors: []string{configAt + `.kind: a manifest of kind "RootSync" cannot be read here`}},
		{name: "outside a feature", at: "features", typed: manifest(`mesh: {}`), errors: []string{"features.kind: a policy is not a manifest"}},
	})
}

func TestTerraformsEmptyValues(t *testing.T) {
	const retires = "features.policycontroller: Google has deprecated"
	checkToolForms(t, []toolForm{
		{
			name: "Config Sync's state", at: configAt,
			typed: `[{version: "", management: "", binauthz: [], hierarchy_controller: [], policy_controller: [], config_sync: [{
				enabled: true, prevent_drift: false, source_format: "", metrics_gcp_service_account_email: "", deployment_overrides: [], oci: [],
				git: [{sync_repo: "https://git.example/a", sync_branch: "", sync_rev: "", sync_wait_secs: "", secret_type: none, https_proxy: "", policy_dir: ""}]}]}]`,
			want: `{configSync: {enabled: true, preventDrift: false, git: {` + repo + `, secretType: none}}}`,
		},
		{name: "the mesh's state", at: meshAt, typed: `{control_plane: "", management: MANAGEMENT_AUTOMATIC}`, want: `{management: MANAGEMENT_AUTOMATIC}`},
		{name: "known by a block's list alone", at: configAt, typed: `{version: "", configSync: [{enabled: true}]}`, want: `{configSync: {enabled: true}}`},
		{
			name: "a false that may be unset", at: syncAt,
			typed:    `[{enabled: false, oci: [], git: [{sync_repo: "https://git.example/a"}]}]`,
			want:     `{enabled: false, git: {` + repo + `}}`,
			warnings: []string{syncAt + ".enabled: this uninstalls Config Sync"},
		},
		{name: "a false that was typed", at: syncAt, typed: `[{enabled: false}]`, want: `{enabled: false}`},
		{
			name: "Policy Controller's state", at: hubAt,
			typed: `[{audit_interval_seconds: 0, exemptable_namespaces: [], deployment_configs: [], monitoring: [{backends: []}],
				policy_content: [{template_library: [], bundles: [{bundle_name: a, exempted_namespaces: []}]}]}]`,
			want:     `{auditIntervalSeconds: "0", monitoring: {backends: []}, policyContent: {bundles: {a: {}}}}`,
			warnings: []string{hubAt + ".auditIntervalSeconds: this turns auditing off", retires},
		},
		{name: "containerd", at: "cluster.containerdConfig", typed: `[{registry_hosts: [], writable_cgroups: [{enabled: true}]}]`, want: `{writableCgroups: {enabled: true}}`},
		{name: "the API's form still clears a field", at: gitAt, typed: `{policyDir: ""}`, want: `{policyDir: ""}`},
		{name: "a half-typed field is still an error", at: meshAt, typed: `{management: ""}`, errors: []string{meshAt + ".management: empty text is not"}},
		{name: "a misspelt field is still an error", at: gitAt, typed: `[{sync_brnch: ""}]`, errors: []string{gitAt + ".sync_brnch: unknown field"}},
	})
}

func TestAnEmptyListNeverWidensAMatch(t *testing.T) {
	if p, report := Parse("p", typed(t, `{match: [{projects: [], names: [web]}]}`), Sources{}); report.Valid() || p.Matchable() {
		t.Errorf("got %+v", report)
	}
}
