package policyfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/fleet-enroller/enroller/policy"
)

// YAML returns a policy document as a file's text.
func YAML(doc map[string]any) ([]byte, error) {
	root := yaml.Node{Kind: yaml.MappingNode}
	for _, key := range keysInOrder(doc) {
		var pair yaml.Node
		if err := pair.Encode(map[string]any{key: doc[key]}); err != nil {
			return nil, err
		}
		root.Content = append(root.Content, pair.Content...)
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&root), encoder.Close()); err != nil {
		return nil, err
	}
	return text.Bytes(), nil
}

// keysInOrder returns a document's keys in the order in which people read a policy. Unknown ones follow by name.
func keysInOrder(doc map[string]any) []string {
	var keys []string
	for _, key := range policy.FieldOrder() {
		if _, isSet := doc[key]; isSet {
			keys = append(keys, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(doc)) {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

var safeName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_ .+@=,()-]{0,199}$`)

// PathFor returns where a new file for a policy goes.
func PathFor(dir, id string) (string, error) {
	if !safeName.MatchString(id) {
		return "", fmt.Errorf("policy %q cannot be a file's name: give it an id of letters, digits and dashes", id)
	}
	return filepath.Join(dir, id+".yaml"), nil
}

// Write stores a policy, as JSON if the path says so. A file that is there is kept beside it, and its new name returned.
func Write(path string, doc map[string]any) (kept string, err error) {
	text, err := YAML(doc)
	if isJSONFile(path) {
		text, err = json.MarshalIndent(doc, "", "  ")
		text = append(text, '\n')
	}
	if err != nil {
		return "", err
	}
	if exists(path) {
		kept = path + ".orig"
		for n := 2; exists(kept); n++ {
			kept = fmt.Sprintf("%s.orig%d", path, n)
		}
		if err := os.Rename(path, kept); err != nil {
			return "", err
		}
	}
	return kept, os.WriteFile(path, text, 0o666)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
