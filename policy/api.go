package policy

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"strings"
)

//go:generate go run ./internal/extract
//go:generate go run ./internal/schemafile

//go:embed api.json
var apiExtract []byte

// loadAPISchemas returns Google's schemas by field name, with what a discovery document leaves unsaid.
func loadAPISchemas() map[string]*node {
	var api map[string]*node
	if err := json.Unmarshal(apiExtract, &api); err != nil {
		panic("policy: api.json is damaged; run go generate ./policy: " + err.Error())
	}
	for name, schema := range api {
		schema.walk(name, annotate)
	}
	return api
}

func annotate(path string, n *node) {
	n.placeholders = n.Kind == textKind
	if n.InputOnly {
		n.placeholders, n.prepare = false, cleanSecretReference
	}
	switch path[strings.LastIndexByte(path, '.')+1:] {
	case "version":
		n.prepare = refuseNumericVersion
	case "cpu", "cpuLimit", "cpuRequest", "memory", "memoryLimit", "memoryRequest":
		n.numeric, n.prepare = true, quantityText
	case "configmanagement":
		n.prepare = unwrapApplySpec
	case "configSync":
		n.prepare = n.nestSource
	case "git", "oci":
		n.spell("syncWaitSecs", "syncWait")
	case "syncRepo":
		n.refine = checkSource
	case "httpsProxy", "proxy":
		n.refine = checkAddress
	case "bundles":
		n.keyFields = []string{"bundleName", "bundle"}
	case "deploymentConfigs":
		n.keyFields = []string{"componentName", "component"}
		n.Elem.spell("podTolerations", "podToleration")
	case "exemptableNamespaces[]", "exemptedNamespaces[]", "fqdns[]":
		n.refine = refuseSpaces
	case "value": // of an HTTP header
		n.commas = true
	case "secretUri", "gcpSecretManagerSecretUri":
		n.refine = checkSecretURI
	case "privateRegistryAccessConfig":
		n.refine = warnOfUnusedCertificates
	case "containerdConfig":
		n.refine = dropIfEmpty
	}
}

func refuseSpaces(r *reader, at *place, value any) any {
	if strings.ContainsFunc(asText(value), isBlank) {
		return r.fail(at, "%s has a space in it: separate names with commas", show(value))
	}
	return value
}

// quantityText takes any number, since 0.50 and 0.5 are the same quantity.
func quantityText(_ *reader, _ *place, value any) any {
	if text, isNumber := numberText(value); isNumber && !strings.ContainsAny(text, "NI") { // not NaN or Inf
		return text
	}
	return value
}

var (
	secretReference = regexp.MustCompile(`^(?://secretmanager\.googleapis\.com/)?(projects/[a-z0-9][a-z0-9.:-]*/secrets/[\w-]+)(/versions/[\w-]+)?$`)
	secretURI       = regexp.MustCompile(`^projects/[^/\s]+/(locations/[^/\s]+/)?secrets/[^/\s]+(/versions/[^/\s]+)?$`)
	bareCredentials = regexp.MustCompile(`^[\w.%+-]+:[^\s@/][^\s@]*@`)
	imageDigest     = regexp.MustCompile(`@sha\d+:[0-9a-f]+$`)
)

const secretForm = "projects/PROJECT/secrets/SECRET/versions/VERSION"

func cleanSecretReference(r *reader, at *place, value any) any {
	found := secretReference.FindStringSubmatch(trim(asText(value)))
	if found == nil {
		return r.fail(at, "a secret cannot be written in a policy: store it in Secret Manager and give its reference, %s, without placeholders", secretForm)
	}
	if found[2] == "" {
		return found[1] + "/versions/latest"
	}
	return found[1] + found[2]
}

func checkSecretURI(r *reader, at *place, value any) any {
	if !secretURI.MatchString(asText(value)) {
		return r.fail(at, "this is not a Secret Manager reference: write %s", secretForm)
	}
	return value
}

// checkAddress catches user:password@host, which has no scheme for the check on all text to go by.
func checkAddress(r *reader, at *place, value any) any {
	if bareCredentials.MatchString(imageDigest.ReplaceAllString(asText(value), "")) {
		return r.fail(at, credentialsInURL)
	}
	return value
}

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

func warnOfUnusedCertificates(r *reader, at *place, value any) any {
	if config := asMap(value); len(asList(config["certificateAuthorityDomainConfig"])) > 0 && config["enabled"] != true && !r.broken[at.path] {
		r.warn(at, "the certificates have no effect unless enabled is true: set enabled: true, here or in another policy")
	}
	return value
}

// unwrapApplySpec reads gcloud's apply-spec file, which has the feature under spec.
func unwrapApplySpec(r *reader, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	versions, rest := entries.take("applySpecVersion")
	if len(versions) == 0 {
		return entries
	}
	if version, _ := numberText(versions[0].value); len(versions) > 1 || version != "1" && trim(asText(versions[0].value)) != "1" {
		return r.fail(at.field("applySpecVersion", versions[0].typed), "only one applySpecVersion is known: write 1")
	}
	return unwrapSpec(r, at, rest)
}

// nestSource reads gcloud's flat configSync, in which sourceType says whether the fields are git's or oci's.
func (n *node) nestSource(r *reader, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	types, rest := entries.take("sourceType")
	if len(types) == 0 {
		return rest
	}
	name := fold(asText(types[0].value))
	if len(types) > 1 || name != "git" && name != "oci" {
		r.fail(at.field("sourceType", types[0].typed), "give sourceType once, as git or oci")
		return rest
	}
	var flat, kept entryList
	for _, e := range rest {
		if n.Fields[name].spellings[fold(e.key)] != "" {
			flat = append(flat, e)
		} else {
			kept = append(kept, e)
		}
	}
	if nested, _ := kept.take(name); len(nested) > 0 && len(flat) == 0 {
		return kept
	}
	return append(kept, entry{key: name, value: flat, typed: types[0].typed})
}
