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

// toolSpellings gives, by block, the names that gcloud's files and Config Connector have for the API's fields.
var toolSpellings = map[string]map[string]string{
	"configSync":            {"metricsGcpServiceAccountEmail": "metricsGcpServiceAccountRef"},
	"git":                   {"syncWaitSecs": "syncWait", "gcpServiceAccountEmail": "gcpServiceAccountRef"},
	"oci":                   {"syncWaitSecs": "syncWait", "gcpServiceAccountEmail": "gcpServiceAccountRef"},
	"deploymentOverrides[]": {"deploymentName": "name", "deploymentNamespace": "namespace"},
	"containers[]":          {"containerName": "name"},
	"identityservice":       {"authMethods": "authentication"},
	"authMethods[]": {
		"oidcConfig": "oidc", "googleConfig": "google", "azureadConfig": "azureAD", "samlConfig": "saml", "ldapConfig": "ldap",
	},
	"samlConfig": {
		"identityProviderId": "idpEntityID", "identityProviderSsoUri": "idpSingleSignOnURI", "identityProviderCertificates": "idpCertificateDataList",
	},
}

// annotate adds to one of Google's fields what its discovery document does not say. It goes by the field's name.
func annotate(path string, n *node) {
	n.fromAPI = true
	n.allowsPlaceholders = n.Kind == textKind
	if n.InputOnly {
		n.allowsPlaceholders = false
		n.prepare = cleanSecretReference
	}
	name := path[strings.LastIndexByte(path, '.')+1:]
	for field, spelling := range toolSpellings[name] {
		n.addSpellings(field, spelling)
	}
	switch name {
	case "version":
		n.prepare = refuseNumericVersion
	case "cpu", "cpuLimit", "cpuRequest", "memory", "memoryLimit", "memoryRequest":
		n.allowsNumber = true
		n.prepare = quantityText
	case "configmanagement":
		n.prepare = n.unwrapApplySpec
	case "configSync":
		n.prepare = n.nestSource
		n.Fields["enabled"].zeroEffect = "uninstalls Config Sync"
	case "gcpServiceAccountEmail", "metricsGcpServiceAccountEmail":
		n.prepare = emailOfReference
	case "identityservice":
		n.prepare = unwrapClientConfig
	case "oidcConfig":
		n.prepare = dropConsoleRedirect
	case "ldapConfig":
		n.Fields["server"].Fields["certificateAuthorityData"].prepare = certificateAsTyped
	case "sessionDuration":
		n.prepare = sessionMinutes
	case "auditIntervalSeconds":
		n.zeroEffect = "turns auditing off"
	case "constraintViolationLimit":
		n.zeroEffect = "keeps no violations"
	case "replicaCount":
		n.zeroEffect = "asks for no replicas"
	case "backends", "authMethods":
		n.keepsEmpty = true // an empty list turns monitoring, or the feature, off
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
