package policy

import (
	_ "embed"
	"encoding/json"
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

// annotate adds to one of Google's fields what its discovery document does not say. It goes by the field's name.
func annotate(path string, n *node) {
	n.allowsPlaceholders = n.Kind == textKind
	if n.InputOnly {
		n.allowsPlaceholders = false
		n.prepare = cleanSecretReference
	}
	name := path[strings.LastIndexByte(path, '.')+1:]
	switch name {
	case "version":
		n.prepare = refuseNumericVersion
	case "cpu", "cpuLimit", "cpuRequest", "memory", "memoryLimit", "memoryRequest":
		n.allowsNumber = true
		n.prepare = quantityText
	case "configmanagement":
		n.prepare = unwrapApplySpec
	case "configSync":
		n.prepare = n.nestSource
	case "git", "oci":
		n.addSpellings("syncWaitSecs", "syncWait")
	case "syncRepo":
		n.check = checkSource
	case "httpsProxy", "proxy":
		n.check = checkAddress
	case "bundles":
		n.keyFields = []string{"bundleName", "bundle"}
	case "deploymentConfigs":
		n.keyFields = []string{"componentName", "component"}
		n.Elem.addSpellings("podTolerations", "podToleration")
	case "exemptableNamespaces[]", "exemptedNamespaces[]", "fqdns[]":
		n.check = refuseSpaces
	case "value": // of an HTTP header
		n.keepsCommas = true
	case "secretUri", "gcpSecretManagerSecretUri":
		n.check = checkSecretURI
	case "privateRegistryAccessConfig":
		n.check = warnOfUnusedCertificates
	case "containerdConfig":
		n.check = dropIfEmpty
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

func warnOfUnusedCertificates(r *reader, at *place, value any) any {
	config := asMap(value)
	hasCertificates := len(asList(config["certificateAuthorityDomainConfig"])) > 0
	if hasCertificates && !asBool(config["enabled"]) && !r.hasErrors[at.path] {
		r.warn(at, "the certificates have no effect unless enabled is true: set enabled: true, here or in another policy")
	}
	return value
}
