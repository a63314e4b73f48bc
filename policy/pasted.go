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
)

var (
	plainInteger = regexp.MustCompile(`^-?(0|[1-9]\d{0,17})$`)
	plainDecimal = regexp.MustCompile(`^-?\d+\.\d+$`)
	// The decoder's messages quote the input, which may be a secret, between these marks.
	quotedInput = regexp.MustCompile("'[^']{2,}'|`[^`]*`|(?s)(invalid map key).*")
)

// pasted decodes JSON or YAML that was typed as text. It returns nil after an error.
func (r *reader) pasted(at *place, text string) any {
	value, err := Decode(text)
	if err != nil {
		return r.fail(at, "this text cannot be read as JSON or YAML (%s): correct it; if its line breaks were lost, paste JSON", err)
	}
	if value == nil {
		return r.fail(at, "this text is empty: give it a value, or remove the field")
	}
	if sizeOf(value, 0) > MaxPolicyBytes {
		return r.fail(at, "this text holds more than a policy's limit of %d KiB: split it into several policies", MaxPolicyBytes>>10)
	}
	return value
}

// Decode reads JSON or YAML text into the values that Parse takes. Its errors quote none of the text.
func Decode(text string) (any, error) {
	value, err := decode(text)
	if err != nil {
		cause := strings.Join(strings.Fields(quotedInput.ReplaceAllString(strings.TrimPrefix(err.Error(), "yaml: "), "$1")), " ")
		return nil, errors.New(shorten(userInfo.ReplaceAllString(cause, "$1***@")))
	}
	return value, nil
}

// decode reads JSON as YAML, whose decoder refuses a repeated key where JSON's keeps the last.
func decode(text string) (any, error) {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(text)) == nil {
		text = jsonEscape.ReplaceAllStringFunc(compact.String(), yamlEscape)
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root, second yaml.Node
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the first document")
	}
	var lines [][]rune
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		lines = append(lines, []rune(line))
	}
	if err := keepAsTyped(&root, lines); err != nil {
		return nil, err
	}
	var value any
	err := root.Decode(&value)
	return value, err
}

var jsonEscape = regexp.MustCompile(`\\u[dD][89abAB]..\\u....|\\.`)

// yamlEscape respells the two JSON escapes that the YAML decoder lacks: \/ and surrogate pairs.
func yamlEscape(escape string) string {
	var text string
	if (escape == `\/` || len(escape) > 2) && json.Unmarshal([]byte(`"`+escape+`"`), &text) == nil {
		return text
	}
	return escape
}

// keepAsTyped stops YAML from reinterpreting text: 010 as octal, a date as a time, a leading ! as a tag.
func keepAsTyped(n *yaml.Node, lines [][]rune) error {
	// A lone ! leaves no trace in the node, and would silently turn a negated condition round.
	bang := n.Line > 0 && n.Line <= len(lines) && n.Column > 0 && n.Column <= len(lines[n.Line-1]) && lines[n.Line-1][n.Column-1] == '!'
	if bang || n.Style&yaml.TaggedStyle != 0 {
		return fmt.Errorf("line %d: a value that starts with ! needs quotes", n.Line)
	}
	// When a one-line field drops the line breaks, a comment swallows every field after it.
	if len(lines) == 1 && strings.Contains(n.HeadComment+n.LineComment+n.FootComment, ": ") {
		return errors.New("a # comment hides the fields after it")
	}
	isNumber := n.Tag == "!!int" || n.Tag == "!!float"
	if n.Tag == "!!timestamp" || isNumber && !plainInteger.MatchString(n.Value) && !plainDecimal.MatchString(n.Value) {
		n.Tag = "!!str"
	}
	for i, child := range n.Content {
		if err := keepAsTyped(child, lines); err != nil {
			return err
		}
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Tag != "!!merge" {
			child.Tag = "!!str"
		}
	}
	return nil
}

// unwrapSpec lifts the fields under spec to stand beside it. One that is in both places is given twice.
func unwrapSpec(r *reader, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	specs, rest := entries.take("spec")
	for _, spec := range specs {
		inner, _ := r.entries(at.field("spec", spec.typed), spec.value)
		rest = append(rest, inner...)
	}
	return rest
}
