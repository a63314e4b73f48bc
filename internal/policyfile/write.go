package policyfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// fieldOrder is the order in which people read a policy. Other fields follow by name.
var fieldOrder = []string{"description", "mode", "priority", "match", "fleet", "features", "after", "cluster", "onConflict", "followDefaults", "rollout"}

// YAML returns a policy document as a file's text.
func YAML(doc map[string]any) ([]byte, error) {
	keys := slices.DeleteFunc(slices.Clone(fieldOrder), func(key string) bool { _, set := doc[key]; return !set })
	for _, key := range slices.Sorted(maps.Keys(doc)) {
		if !slices.Contains(fieldOrder, key) {
			keys = append(keys, key)
		}
	}
	root := yaml.Node{Kind: yaml.MappingNode}
	for _, key := range keys {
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
	if strings.EqualFold(filepath.Ext(path), ".json") {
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

// seenFile holds, for the policies in a folder, the digest of each as it was last pulled.
const seenFile = ".enroller-pulled.json"

// Pulled returns the digest that the policy in a file had when it was last pulled, or "".
func Pulled(path, id string) (string, error) {
	seen, err := readSeen(filepath.Dir(path))
	return seen[id], err
}

// NotePulled records that the policy in a file has been pulled.
func NotePulled(path, id, digest string) error {
	seen, err := readSeen(filepath.Dir(path))
	if err != nil || seen[id] == digest {
		return err
	}
	seen[id] = digest
	text, _ := json.MarshalIndent(seen, "", "  ") // a map of strings always encodes
	return os.WriteFile(filepath.Join(filepath.Dir(path), seenFile), append(text, '\n'), 0o666)
}

func readSeen(dir string) (map[string]string, error) {
	path := filepath.Join(dir, seenFile)
	var seen map[string]string
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &seen)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s cannot be read: delete it and pull again: %w", path, err)
	}
	if seen == nil {
		seen = map[string]string{}
	}
	return seen, nil
}
