package feature

import (
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/internal/credential"
)

// isSecret reports whether key is an input-only field. In a policy it holds a Secret Manager reference.
func isSecret(key string) bool { return key == "clientSecret" || key == "password" }

// isSealed reports whether key is the encrypted, output-only form of a secret.
func isSealed(key string) bool { return key == "encryptedClientSecret" || key == "encryptedPassword" }

// eachField visits every field under value, in order, until visit returns an error.
func eachField(value any, visit func(block map[string]any, key string) error) error {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if err := visit(v, key); err != nil {
				return err
			}
			if key == "attributeMapping" {
				continue // its keys are the user's own words
			}
			if err := eachField(v[key], visit); err != nil {
				return err
			}
		}
	case []any:
		for _, item := range v {
			if err := eachField(item, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// SecretRefs returns the Secret Manager references in the spec.
func (s Spec) SecretRefs() []string {
	var refs []string
	_ = eachField(map[string]any(s), func(block map[string]any, key string) error {
		if ref, ok := block[key].(string); ok && isSecret(key) {
			refs = append(refs, ref)
		}
		return nil
	})
	return refs
}

// WithSecrets returns a copy in which each reference is replaced by what read gives for it.
func (s Spec) WithSecrets(read func(ref string) (string, error)) (Spec, error) {
	out := s.Clone()
	err := eachField(map[string]any(out), func(block map[string]any, key string) (err error) {
		if ref, ok := block[key].(string); ok && isSecret(key) {
			block[key], err = read(ref)
		}
		return err
	})
	return out, err
}

// HasSealedSecret reports whether the spec holds a secret that Hub shows only encrypted.
// Writing such a spec back would erase the secret.
func (s Spec) HasSealedSecret() bool {
	found := false
	_ = eachField(map[string]any(s), func(_ map[string]any, key string) error {
		if isSealed(key) {
			found = true
		}
		return nil
	})
	return found
}

// WithoutSealedSecrets returns a copy without the encrypted, output-only fields.
func (s Spec) WithoutSealedSecrets() Spec {
	out := s.Clone()
	_ = eachField(map[string]any(out), func(block map[string]any, key string) error {
		if isSealed(key) {
			delete(block, key)
		}
		return nil
	})
	return out
}

// WithSealedSecretsBlanked returns a copy that still shows where it has an encrypted secret, but not its value.
func (s Spec) WithSealedSecretsBlanked() Spec {
	if !s.HasSealedSecret() {
		return s
	}
	out := s.Clone()
	_ = eachField(map[string]any(out), func(block map[string]any, key string) error {
		if isSealed(key) {
			block[key] = ""
		}
		return nil
	})
	return out
}

// HasCredential reports whether any text in the spec holds a credential, such as a password in an address.
func (s Spec) HasCredential() bool {
	found := false
	_ = eachField(map[string]any(s), func(block map[string]any, key string) error {
		text, _ := block[key].(string)
		if Redact(text) != text || credential.InURL(text) {
			found = true
		}
		return nil
	})
	return found
}

// WithoutSecretURIs returns a copy of a containerdConfig without its references to Secret Manager.
func (s Spec) WithoutSecretURIs() Spec {
	out := s.Clone()
	_ = eachField(map[string]any(out), func(block map[string]any, key string) error {
		if key == "secretUri" || key == "gcpSecretManagerSecretUri" {
			delete(block, key)
		}
		return nil
	})
	return out
}

// Redact hides credentials inside URLs.
func Redact(text string) string { return credential.Redact(text) }

// Show spells the value at path for people, without secrets. An unset field is "".
func (s Spec) Show(path Path) string {
	value, ok := s.Get(path)
	if !ok {
		return ""
	}
	if text, ok := value.(string); ok {
		return Redact(text)
	}
	if _, ok := value.(map[string]any); ok {
		return present
	}
	shown := Spec{"value": cloneValue(value)}
	_ = eachField(map[string]any(shown), func(block map[string]any, key string) error {
		if isSecret(key) || isSealed(key) {
			block[key] = "***"
		}
		return nil
	})
	return Redact(encode(shown["value"]))
}
