package credential

import (
	"cmp"
	"testing"
)

// The answers here are those of the first release. See the package's comment before changing one.
func TestWhatCountsAsACredential(t *testing.T) {
	for _, c := range []struct {
		text          string
		inURL, inBare bool
		// An empty answer means that the text is left as it is.
		redacted, anyUser string
	}{
		{text: "https://git.example/a"},
		{text: "git@git.example:acme/config.git"},
		{text: "sync@acme.iam.gserviceaccount.com"},
		{text: "r.example/acme/app@sha256:ab12"},
		{text: "https://ci:pw@git.example/a", inURL: true, redacted: "https://***@git.example/a", anyUser: "https://***@git.example/a"},
		{text: "https://ci:p/w@git.example/a", inURL: true, redacted: "https://***@git.example/a", anyUser: "https://***@git.example/a"},
		{text: "https://ghp_abc@git.example/a", inURL: true, redacted: "https://***@git.example/a", anyUser: "https://***@git.example/a"},
		{text: "ci:pw@proxy.example:3128", inBare: true, redacted: "***@proxy.example:3128", anyUser: "***@proxy.example:3128"},

		// A policy may hold these, and a record keeps only their digest.
		{text: "https://ci@git.example/a", redacted: "https://***@git.example/a", anyUser: "https://***@git.example/a"},
		{text: "ask mailto:ops@acme.example", redacted: "ask ***@acme.example", anyUser: "ask ***@acme.example"},
		{text: "ci:@proxy.example", redacted: "***@proxy.example"},

		// A policy may not hold these, and a record keeps their text if someone else set them.
		{text: "ssh://ghp_abc@git.example/a", inURL: true, anyUser: "ssh://***@git.example/a"},
		{text: "ci:12/34@proxy.example", inBare: true, anyUser: "***@proxy.example"},
		{text: "serviceAccount:sync@acme.iam.gserviceaccount.com", inBare: true, anyUser: "***@acme.iam.gserviceaccount.com"},

		// Only a message about a typing mistake hides these.
		{text: "ssh://git@git.example:2022/a", anyUser: "ssh://***@git.example:2022/a"},
		{text: "https://git.example:443/a@v1", anyUser: "https://***@v1"},
		{text: "app:v1@sha256:ab12", anyUser: "***@sha256:ab12"},
	} {
		if got := InURL(c.text); got != c.inURL {
			t.Errorf("InURL(%q) = %v", c.text, got)
		}
		if got := InBareAddress(c.text); got != c.inBare {
			t.Errorf("InBareAddress(%q) = %v", c.text, got)
		}
		if got, want := Redact(c.text), cmp.Or(c.redacted, c.text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", c.text, got, want)
		}
		if got, want := RedactAnyUser(c.text), cmp.Or(c.anyUser, c.text); got != want {
			t.Errorf("RedactAnyUser(%q) = %q, want %q", c.text, got, want)
		}
	}
}
