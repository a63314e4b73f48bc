package policy

import (
	"slices"
	"strconv"
)

// This file reads the ClientConfig of gcloud container fleet identity-service apply. The names that it
// has for the API's fields are spellings, in api.go.

// clusterOwnFields are the fields of a ClientConfig's spec that describe one cluster. gcloud passes over them.
var clusterOwnFields = []string{"name", "server", "internalServer", "certificateAuthorityData", "preferredAuthentication", "useHTTPProxy"}

// unwrapClientConfig turns a ClientConfig, or just its spec, into the API's form. Any other value is
// returned as it is. Like gcloud, it does not need the file to give its kind.
func unwrapClientConfig(r *reader, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	isClientConfig := entries.has("kind") || entries.has("spec") || entries.has("authentication")
	if !isClientConfig {
		return entries
	}
	if !r.expectKind(at, entries, clientConfigKind) {
		return nil
	}
	at.form = clientConfigForm
	fields := r.liftSpec(at, entries.without(manifestFields...)).without(clusterOwnFields...)
	setsSomething := slices.ContainsFunc(fields, func(e entry) bool { return !isEmptyValue(e.value) })
	if !setsSomething && !r.hasErrors[at.path] {
		// Left empty, it would ask for the fleet default.
		return r.fail(at, "this ClientConfig sets nothing: give it spec.authentication, or write {} for the fleet default")
	}
	return fields
}

// dropConsoleRedirect takes out the one OIDC field of a ClientConfig that Hub lacks, as gcloud does.
func dropConsoleRedirect(r *reader, at *place, value any) any {
	if at.form != clientConfigForm {
		return value
	}
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	return entries.without("cloudConsoleRedirectURI")
}

// sessionMinutes reads a ClientConfig's sessionDuration, which is a number of minutes.
func sessionMinutes(r *reader, at *place, value any) any {
	const shortest, longest = 15, 1440
	minutes, isNumber := integerOf(value)
	switch {
	case at.form != clientConfigForm || !isNumber:
		return value
	case minutes < shortest || minutes > longest:
		return r.fail(at, "a ClientConfig gives this in minutes, and %d is out of range: write %d to %d", minutes, shortest, longest)
	}
	return strconv.FormatInt(minutes, 10) + "m"
}

// certificateAsTyped reads the certificate of a ClientConfig's LDAP server. gcloud sends the text itself as
// the field's bytes, and does not decode it.
func certificateAsTyped(_ *reader, at *place, value any) any {
	if text, isText := value.(string); isText && at.form == clientConfigForm {
		return []byte(text)
	}
	return value
}
