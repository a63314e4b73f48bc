package policy

import (
	"cmp"
	"regexp"

	"github.com/fleet-enroller/enroller/internal/credential"
)

var (
	secretReference = regexp.MustCompile(`^(?://secretmanager\.googleapis\.com/)?(projects/[a-z0-9][a-z0-9.:-]*/secrets/[\w-]+)(/versions/[\w-]+)?$`)
	secretURI       = regexp.MustCompile(`^projects/[^/\s]+/(locations/[^/\s]+/)?secrets/[^/\s]+(/versions/[^/\s]+)?$`)
)

const secretForm = "projects/PROJECT/secrets/SECRET/versions/VERSION"

const credentialsInURL = "this address holds a password or token, which everyone who reads policies would see: take it out, and rotate it"

// cleanSecretReference reads an input-only field. The function reads the secret when it sends the spec.
func cleanSecretReference(r *reader, at *place, value any) any {
	found := secretReference.FindStringSubmatch(trim(asText(value)))
	if found == nil {
		return r.fail(at, "a secret cannot be written in a policy: store it in Secret Manager and give its reference, %s, without placeholders", secretForm)
	}
	secret, version := found[1], found[2]
	return secret + cmp.Or(version, "/versions/latest")
}

// checkSecretURI checks a reference that is sent as it is, for GKE to read.
func checkSecretURI(r *reader, at *place, value any) any {
	if !secretURI.MatchString(asText(value)) {
		return r.fail(at, "this is not a Secret Manager reference: write %s", secretForm)
	}
	return value
}

// checkAddress refuses user:password@host. All text is checked for credentials, but only after a scheme.
func checkAddress(r *reader, at *place, value any) any {
	if credential.InBareAddress(asText(value)) {
		return r.fail(at, credentialsInURL)
	}
	return value
}

// checkSource checks a syncRepo.
func checkSource(r *reader, at *place, value any) any {
	if value == "" {
		return r.fail(at, "the address is empty: give the repository's address, or remove the field")
	}
	if checkAddress(r, at, value) == nil {
		return nil
	}
	if err := r.sources.checkTemplate(asText(value)); err != nil {
		return r.fail(at, "%v", err)
	}
	return value
}
