package feature

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func oidc(fields string) string {
	return `{"authMethods":[{"name":"sso","oidcConfig":{"clientId":"c",` + fields + `}}]}`
}

func TestWithSecrets(t *testing.T) {
	const mapping = `,"attributeMapping":{"password":"a claim"}`
	spec := parse(t, oidc(`"clientSecret":"ref"`+mapping))
	got, err := spec.WithSecrets(func(ref string) (string, error) { return "value of " + ref, nil })
	if diff := cmp.Diff(parse(t, oidc(`"clientSecret":"value of ref"`+mapping)), got); err != nil || diff != "" {
		t.Errorf("error %v, (-want +got):\n%s", err, diff)
	}
	if refs := spec.SecretRefs(); !slices.Equal(refs, []string{"ref"}) {
		t.Errorf("SecretRefs = %q, want the one reference", refs)
	}
	denied := errors.New("denied")
	if _, err := spec.WithSecrets(func(string) (string, error) { return "", denied }); !errors.Is(err, denied) {
		t.Errorf("error = %v, want %v", err, denied)
	}
}

func TestSecretsAreNeitherShownNorRemembered(t *testing.T) {
	for _, c := range []struct {
		spec   string
		path   Path
		sealed bool
	}{
		{oidc(`"clientSecret":"s3cret"`), "authMethods", false},
		{oidc(`"encryptedClientSecret":"s3cret"`), "authMethods", true},
		{inGit(`"syncRepo":"https://ci:s3cret@git.example/a"`), git + ".syncRepo", false},
	} {
		spec := parse(t, c.spec)
		for _, text := range []string{spec.Show(c.path), Lookup(string(IdentityService)).Fields(spec)[c.path]} {
			if text == "" || strings.Contains(text, "s3cret") {
				t.Errorf("%s became %q, want its value without the secret", c.spec, text)
			}
		}
		if got := spec.HasSealedSecret(); got != c.sealed {
			t.Errorf("HasSealedSecret(%s) = %v", c.spec, got)
		}
	}
}
