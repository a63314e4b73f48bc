package feature

import "testing"

func TestHasAndSame(t *testing.T) {
	const on = `"installSpec":"INSTALL_SPEC_ENABLED"`
	for _, c := range []struct {
		name        string
		feature     Name
		live, other string
		has, same   bool
	}{
		{"omitted false", PolicyController, inHub(on), inHub(on + `,"mutationEnabled":false`), true, true},
		{"true is not false", PolicyController, inHub(`"mutationEnabled":true`), inHub(`"mutationEnabled":false`), false, false},
		{"server default wanted", PolicyController, inHub(on), inHub(on + `,"auditIntervalSeconds":"60"`), true, true},
		{"server default filled in", ConfigManagement, inGit(`"syncRepo":"r","syncRev":"HEAD"`), inGit(`"syncRepo":"r"`), true, true},
		{"zero is not omitted", PolicyController, inHub(on), inHub(on + `,"auditIntervalSeconds":"0"`), false, false},
		{"a field more", ConfigManagement, inGit(`"syncRepo":"r","policyDir":"a"`), inGit(`"syncRepo":"r"`), true, false},
		{"version omitted", ConfigManagement, `{"version":"1.20.0"}`, `{}`, true, true},
		{"version differs", ConfigManagement, `{"version":"1.20.0"}`, `{"version":"1.21.0"}`, false, false},
		{"list order", PolicyController, inHub(`"exemptableNamespaces":["a","b"]`), inHub(`"exemptableNamespaces":["b","a"]`), true, true},
		{"longer list", PolicyController, inHub(`"exemptableNamespaces":["a","b"]`), inHub(`"exemptableNamespaces":["a"]`), false, false},
		{"empty bundle", PolicyController, inHub(on), inHub(on + `,"policyContent":{"bundles":{"b":{}}}`), false, false},
		{"monitoring off", PolicyController, inHub(on), inHub(on + `,"monitoring":{"backends":[]}`), false, false},
		{"input-only secret", IdentityService, oidc(`"encryptedClientSecret":"x"`), oidc(`"clientSecret":"ref"`), true, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			def := Lookup(string(c.feature))
			live, other := def.Fields(parse(t, c.live)), def.Fields(parse(t, c.other))
			if has, same := def.Has(live, other), def.Same(live, other); has != c.has || same != c.same {
				t.Errorf("Has, Same = %v, %v, want %v, %v", has, same, c.has, c.same)
			}
		})
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"https://ci:pw@git.example/a":             "https://***@git.example/a",
		"https://token@git.example/a":             "https://***@git.example/a",
		"https://ci:p@w/x@git.example/a":          "https://***@git.example/a",
		"https://ci@example.com:pw@git.example/a": "https://***@git.example/a",
		"ci:pw@proxy.example:3128":                "***@proxy.example:3128",
		"bad proxy 'ci:pw@proxy.example'":         "bad proxy '***@proxy.example'",
		"oci://ci:pw@r.example/app:v1@sha256:ab":  "oci://***@r.example/app:v1@sha256:ab",
	} {
		if got := Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{
		"git@git.example:acme/config.git",
		"ssh://git@git.example:2022/acme/config",
		"sync@acme.iam.gserviceaccount.com",
		"grant it to serviceAccount:sync@acme.iam.gserviceaccount.com first",
		"r.example/acme/app@sha256:ab12",
		"r.example:5000/app:v1@sha256:ab12",
		"app:v1@sha256:ab12",
	} {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q, want it unchanged", text, got)
		}
	}
}
