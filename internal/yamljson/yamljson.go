// Package yamljson reads JSON into the tree that the YAML parser builds. It imports nothing of ours.
//
// The tree keeps what encoding/json loses: each value's line, the order of keys, and a repeated key.
// The YAML parser cannot do the reading itself, because it refuses some valid JSON, such as the
// escape \/ and escaped surrogate pairs.
package yamljson

import (
	"encoding/json"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Tree returns the value that text holds. If text is not exactly one JSON value, isJSON is false.
func Tree(text string) (root *yaml.Node, isJSON bool) {
	if !json.Valid([]byte(text)) {
		return nil, false
	}
	r := reader{tokens: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	r.tokens.UseNumber()
	root, err := r.node()
	return root, err == nil
}

type reader struct {
	tokens *json.Decoder
	text   string
	// offset is where the last token ended, and line is the line there.
	offset int64
	line   int
}

// node reads the next value, with all that it holds.
func (r *reader) node() (*yaml.Node, error) {
	token, err := r.tokens.Token()
	if err != nil {
		return nil, err
	}
	r.line += strings.Count(r.text[r.offset:r.tokens.InputOffset()], "\n")
	r.offset = r.tokens.InputOffset()

	n := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch v := token.(type) {
	case nil:
		n.Tag, n.Value = "!!null", "null"
	case bool:
		n.Tag, n.Value = "!!bool", strconv.FormatBool(v)
	case string:
		n.Tag, n.Value = "!!str", v
	case json.Number:
		n.Tag, n.Value = "!!float", v.String()
		if _, err := v.Int64(); err == nil {
			n.Tag = "!!int"
		}
	case json.Delim:
		n.Kind, n.Tag = yaml.SequenceNode, "!!seq"
		if v == '{' {
			n.Kind, n.Tag = yaml.MappingNode, "!!map"
		}
		n.Content, err = r.children()
	}
	return n, err
}

// children reads an array's items, or an object's keys and values in turn, and then the closing bracket.
func (r *reader) children() ([]*yaml.Node, error) {
	var children []*yaml.Node
	for r.tokens.More() {
		child, err := r.node()
		if err != nil {
			return nil, err
		}
		children = append(children, child)
	}
	_, err := r.tokens.Token()
	return children, err
}
