package policy

import (
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// This file reads Kubernetes manifests: Config Connector's for a member's feature, and what all have in common.

// The kinds of manifest that a feature can be given as.
const (
	connectorKind    = "GKEHubFeatureMembership"
	clientConfigKind = "ClientConfig"
)

// manifestFields are the fields beside spec that every manifest may have.
var manifestFields = []string{"apiVersion", "kind", "metadata", "status"}

// expectKind reports an error, and returns false, if a manifest says that it is of another kind.
func (r *reader) expectKind(at *place, manifest entryList, want string) bool {
	kinds, _ := manifest.take("kind")
	for _, e := range kinds {
		if foldName(asText(e.value)) != foldName(want) {
			r.fail(at.field("kind", e.typed), "a manifest of kind %s cannot be read here: paste a %s, or write the feature's own fields", show(e.value), want)
			return false
		}
	}
	return true
}

// unwrapConnectorManifest returns a hook that takes a feature's own block out of a Config Connector manifest.
// The hook returns any other value as it is.
func unwrapConnectorManifest(def *feature.Definition) hook {
	return func(r *reader, at *place, value any) any {
		entries, ok := r.entries(at, value)
		if !ok {
			return nil
		}
		if !entries.has("kind") {
			return entries
		}
		if !r.expectKind(at, entries, connectorKind) {
			return nil
		}
		spec := r.liftSpec(at, entries.without(manifestFields...))
		blocks, rest := spec.take(def.V1Key)
		if len(blocks) != 1 {
			return r.fail(at, "this %s needs one spec.%s: put it under the feature that it sets", connectorKind, def.V1Key)
		}
		r.checkRestOfManifest(at, def, rest)
		fields, ok := r.entries(at.retyped(blocks[0].typed), blocks[0].value)
		if !ok {
			return nil
		}
		return fields
	}
}

// checkRestOfManifest speaks up about the fields beside the feature's block, none of which has any effect.
func (r *reader) checkRestOfManifest(at *place, def *feature.Definition, rest entryList) {
	for _, e := range rest.without("location", "featureRef", "membershipLocation") {
		field := at.field(trim(e.key), e.typed)
		name := foldName(e.key)
		other := feature.Lookup(name)
		switch {
		case e.value == nil:
		case name == "membershipref":
			r.warn(field, "this does not choose the cluster; the policy's match does: check that, and remove this field")
		case name == "projectref":
			r.warn(field, "this does not choose the fleet; fleet.project does: check that, and remove this field")
		case other != nil:
			r.warn(field, "only the manifest's %s block is read here: move this one to features.%s", def.V1Key, other.Name)
		default:
			r.fail(field, "a %s has no such field: remove it, or move it into spec.%s", connectorKind, def.V1Key)
		}
	}
}

// emailOfReference reads Config Connector's reference to a service account. Any other value is returned as it is.
func emailOfReference(r *reader, at *place, value any) any {
	reference := asMap(value)
	switch {
	case reference["name"] != nil:
		return r.fail(at, "this names a Config Connector resource, which cannot be looked up from here: give the service account's email address")
	case reference["external"] != nil && len(reference) == 1:
		return withoutAccountPrefix(reference["external"])
	}
	return value
}

// withoutAccountPrefix takes the address out of a service account's resource name, projects/P/serviceAccounts/ADDRESS.
func withoutAccountPrefix(external any) any {
	text, _ := external.(string)
	if _, address, isResourceName := strings.Cut(text, "/serviceAccounts/"); isResourceName {
		return address
	}
	return external
}

// refuseMisplacedFile reports a whole file of another tool that was pasted outside any feature. It does so
// once, and drops the file's fields, each of which would otherwise be an error with misleading advice.
func refuseMisplacedFile(r *reader, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	versions, rest := entries.take("applySpecVersion")
	kinds, _ := entries.take("kind")
	switch {
	case len(versions) > 0:
		r.fail(at.field("applySpecVersion", versions[0].typed), "this is gcloud's apply spec: put all of it under features.configmanagement")
	case len(kinds) == 0 || !entries.has("apiVersion"):
		return entries
	case foldName(asText(kinds[0].value)) == foldName(clientConfigKind):
		r.fail(at.field("kind", kinds[0].typed), "this is a ClientConfig: put all of it under features.identityservice")
	default:
		r.fail(at.field("kind", kinds[0].typed), "a policy is not a manifest: if this is a %s, put all of it under the feature that it sets", connectorKind)
	}
	return rest.without(manifestFields...).without("spec")
}
