package policy

import "testing"

func TestSources(t *testing.T) {
	sources, err := ParseSources(" https://git.example/acme/ , git@other.example:team/config.git,r.example:5000/images")
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]bool{
		"https://git.example/acme/config":              true,
		"HTTPS://Git.Example:443/acme/config.git/":     true,
		"ssh://git@git.example:22/acme/config":         true,
		"git@git.example:acme/config.git":              true,
		"git@git.example:/acme/config.git":             true,
		"https://git.example/acme/My%20Project":        true,
		"https://other.example/team/config":            true,
		"oci://r.example:5000/images/a:v1":             true,
		"r.example:5000/images:v1@sha256:ab12":         true,
		"r.example/images/a":                           false,
		"git@r.example:5000/images/a":                  false,
		"https://git.example/acme-other/config":        false,
		"https://git.example/ACME/config":              false,
		"https://other.example/team/config2":           false,
		"https://git.example":                          false,
		"https://git.example:8443/acme/config":         false,
		"https://git.example.evil.example/acme/config": false,
		"https://git.example@evil.example/acme/config": false,
		"https://evil.example/git.example/acme":        false,
		"https://evil.example#@git.example/acme/a":     false,
		`https://evil.example\@git.example/acme/a`:     false,
		"ssh://evil.example%2f@git.example/acme/a":     false,
		"git@evil.example:x@git.example/acme/a":        false,
		"https://git.example/acme/../other":            false,
		"https://git.example/acme/%2e%2e/other":        false,
		"https://git.example/acme/..%2fother":          false,
		"https://git.example/acme/..;/other":           false,
		"https://git.example/acme/a?x=/../../b":        false,
		"git@git.example:acme/../other":                false,
		"file://git.example/acme/a":                    false,
		"":                                             false,
	} {
		if sources.Allows(address) != want {
			t.Errorf("Allows(%q) = %v", address, !want)
		}
	}
	for _, text := range []string{",", "git.example/*", "git.example/a/..", "r.example/a:v1", "a.example b.example", "https://"} {
		if _, err := ParseSources(text); err == nil {
			t.Errorf("ParseSources(%q) gave no error", text)
		}
	}
	if unset, err := ParseSources(" "); err != nil || !unset.Allows("anything") {
		t.Errorf("unset: %v", err)
	}
}
