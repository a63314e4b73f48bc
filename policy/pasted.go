package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fleet-enroller/enroller/internal/credential"
	"github.com/fleet-enroller/enroller/internal/yamljson"
)

var (
	plainInteger = regexp.MustCompile(`^-?(0|[1-9]\d{0,17})$`)
	plainDecimal = regexp.MustCompile(`^-?\d+\.\d+$`)
	// The decoder's messages quote the input, which may be a secret, between these marks.
	quotedInput = regexp.MustCompile("'[^']{2,}'|`[^`]*`|(?s)(invalid map key).*")
)

// pasted decodes JSON or YAML that was typed as a field's text. It returns nil after an error.
func (r *reader) pasted(at *place, text string) any {
	// JSON in a field counts as one line, however it was laid out.
	var oneLine bytes.Buffer
	if err := json.Compact(&oneLine, []byte(text)); err == nil {
		text = oneLine.String()
	}
	value, err := Decode(text)
	switch {
	case err != nil:
		return r.fail(at, "this text cannot be read as JSON or YAML (%s): correct it; if its line breaks were lost, paste JSON", err)
	case value == nil:
		return r.fail(at, "this text is empty: give it a value, or remove the field")
	case isTooLarge(value):
		return r.fail(at, "this text holds more than a policy's limit of %d KiB: split it into several policies", MaxPolicyBytes>>10)
	}
	return value
}

// decodeIfPasted is for a field that takes both plain text and a map. It decodes text that has the
// punctuation of JSON or YAML, and returns any other value as it is. It returns nil after an error.
func (r *reader) decodeIfPasted(at *place, value any) any {
	if text := asText(value); strings.ContainsAny(text, ":{[") {
		return r.pasted(at, text)
	}
	return value
}

// Decode reads JSON or YAML text into the values that Parse takes. Its errors quote none of the text.
func Decode(text string) (any, error) {
	value, err := decode(text)
	if err != nil {
		return nil, withoutInput(err)
	}
	return value, nil
}

// withoutInput rewrites an error of the YAML decoder as one short line that cannot hold a secret.
func withoutInput(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	message = quotedInput.ReplaceAllString(message, "$1")
	message = strings.Join(strings.Fields(message), " ")
	return errors.New(shorten(credential.RedactAnyUser(message)))
}

// decode takes JSON through YAML's tree too, because that refuses a repeated key where encoding/json
// keeps the last. It returns nil for text that holds no document.
func decode(text string) (any, error) {
	root, err := parseTree(text)
	if root == nil {
		return nil, err
	}
	var lines [][]rune
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		lines = append(lines, []rune(line))
	}
	if err := keepAsTyped(root, lines); err != nil {
		return nil, err
	}
	var value any
	err = root.Decode(&value)
	return value, err
}

// parseTree returns the one document in text. It returns nil after an error, or if there is none.
func parseTree(text string) (*yaml.Node, error) {
	if root, isJSON := yamljson.Tree(text); isJSON {
		return root, nil
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root, second yaml.Node
	err := decoder.Decode(&root)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the first document")
	}
	return &root, nil
}

// keepAsTyped stops YAML from reinterpreting text: 010 as octal, a date as a time, a leading ! as a tag.
func keepAsTyped(n *yaml.Node, lines [][]rune) error {
	// A lone ! leaves no trace in the node, and would silently turn a negated condition round.
	if firstRune(n, lines) == '!' || n.Style&yaml.TaggedStyle != 0 {
		return fmt.Errorf("line %d: a value that starts with ! needs quotes", n.Line)
	}
	// When a one-line field drops the line breaks, a comment swallows every field after it.
	if len(lines) == 1 && strings.Contains(n.HeadComment+n.LineComment+n.FootComment, ": ") {
		return errors.New("a # comment hides the fields after it")
	}
	if n.Tag == "!!timestamp" || isUnusualNumber(n) {
		n.Tag = "!!str"
	}
	for i, child := range n.Content {
		if err := keepAsTyped(child, lines); err != nil {
			return err
		}
		isKey := n.Kind == yaml.MappingNode && i%2 == 0
		if isKey && child.Kind == yaml.ScalarNode && child.Tag != "!!merge" {
			child.Tag = "!!str"
		}
	}
	return nil
}

// firstRune returns the character with which a node was typed, or 0 if its position is not known.
func firstRune(n *yaml.Node, lines [][]rune) rune {
	if n.Line < 1 || n.Line > len(lines) {
		return 0
	}
	line := lines[n.Line-1]
	if n.Column < 1 || n.Column > len(line) {
		return 0
	}
	return line[n.Column-1]
}

// isUnusualNumber reports whether YAML takes for a number what a person may mean as text, such as 010 or 1e3.
func isUnusualNumber(n *yaml.Node) bool {
	isNumber := n.Tag == "!!int" || n.Tag == "!!float"
	return isNumber && !plainInteger.MatchString(n.Value) && !plainDecimal.MatchString(n.Value)
}
