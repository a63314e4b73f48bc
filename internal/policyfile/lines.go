package policyfile

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fleet-enroller/enroller/internal/yamljson"
)

// This file finds the line of a file that an issue is about.

var lineNumber = regexp.MustCompile(`^(?:unmarshal errors: )?line (\d+): `)

// locateError splits an error of policy.Decode into its line and its cause.
func locateError(path, text string, err error) (line int, cause string) {
	line, cause = 1, err.Error()
	if found := lineNumber.FindStringSubmatch(cause); found != nil {
		line, _ = strconv.Atoi(found[1])
		cause = strings.TrimPrefix(cause, found[0])
	}
	// Broken JSON is read as YAML, which may notice the mistake lines later than a JSON parser does.
	if isJSONFile(path) {
		jsonErr := json.Unmarshal([]byte(text), new(any))
		if syntax, ok := errors.AsType[*json.SyntaxError](jsonErr); ok {
			wrongByte := max(syntax.Offset-1, 0)
			line = 1 + strings.Count(text[:wrongByte], "\n")
		}
	}
	return line, cause
}

func isJSONFile(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// treeOf returns the top value of a file that policy.Decode has accepted.
func treeOf(text string) *yaml.Node {
	if root, isJSON := yamljson.Tree(text); isJSON {
		return root
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return &yaml.Node{} // every issue is then on line 1
	}
	return document.Content[0]
}

// lineOf follows keys as far as the file has them, and returns the line of the last that it found.
func lineOf(node *yaml.Node, keys []string) int {
	line := max(node.Line, 1)
	for _, key := range keys {
		child, childLine := childOf(node, key)
		if child == nil {
			break
		}
		node, line = child, childLine
	}
	return line
}

// childOf returns the value at a map's key or a list's index, and the line on which it begins, or nil.
func childOf(node *yaml.Node, key string) (child *yaml.Node, line int) {
	if node.Alias != nil {
		node = node.Alias
	}
	if node.Kind == yaml.SequenceNode {
		index, err := strconv.Atoi(key)
		switch {
		case err == nil && index >= 0 && index < len(node.Content):
			return node.Content[index], node.Content[index].Line
		case err != nil && len(node.Content) == 1:
			node = node.Content[0] // Terraform writes a block as a list of one
		}
	}
	if node.Kind != yaml.MappingNode {
		return nil, 0
	}
	for i := 0; i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1], node.Content[i].Line
		}
	}
	return nil, 0
}
