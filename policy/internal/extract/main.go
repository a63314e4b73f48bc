// Command extract copies the schemas that policies need out of the discovery documents in the
// google.golang.org/api module, so that the function embeds kilobytes instead of megabytes.
// It imports nothing of ours but internal/feature.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// property is a schema in a discovery document.
type property struct {
	Ref                  string `json:"$ref"`
	Type, Format         string
	Description          string
	Enum                 []string
	Deprecated, ReadOnly bool
	Properties           map[string]property
	Items                *property
	AdditionalProperties *property
}

// node is what package policy reads.
type node struct {
	Kind        string           `json:"kind"`
	Description string           `json:"description,omitempty"`
	Enum        []string         `json:"enum,omitempty"`
	Deprecated  bool             `json:"deprecated,omitempty"`
	OutputOnly  bool             `json:"outputOnly,omitempty"`
	InputOnly   bool             `json:"inputOnly,omitempty"`
	Fields      map[string]*node `json:"fields,omitempty"`
	Elem        *node            `json:"elem,omitempty"`
}

type schemas map[string]property

var (
	scalarKinds = map[string]string{
		"boolean/": "bool", "string/": "text", "string/int64": "int64", "integer/int32": "int32", "string/byte": "bytes",
		"string/google-duration": "duration", "string/google-datetime": "time",
	}
	// These strings are enums in all but type. Their descriptions list the values.
	enumsInProse = map[string]bool{"secretType": true, "sourceFormat": true}
	backquoted   = regexp.MustCompile("`(\\w+)`")
)

func main() {
	out, err := extract()
	if err == nil {
		err = os.WriteFile("api.json", out, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func extract() ([]byte, error) {
	output, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
	if err != nil {
		return nil, fmt.Errorf("find google.golang.org/api: %w", err)
	}
	dir := strings.TrimSpace(string(output))
	hub, err := load(filepath.Join(dir, "gkehub/v2/gkehub-api.json"))
	if err != nil {
		return nil, err
	}
	gke, err := load(filepath.Join(dir, "container/v1/container-api.json"))
	if err != nil {
		return nil, err
	}
	nodes := map[string]*node{}
	for _, d := range feature.All {
		name := string(d.Name)
		spec, known := hub["FeatureSpec"].Properties[name]
		if !known {
			return nil, fmt.Errorf("the Hub API's v2 FeatureSpec has no %s: correct the name in feature.All, or upgrade google.golang.org/api", name)
		}
		nodes[name], err = hub.convert(name, spec)
		if err != nil {
			return nil, err
		}
	}
	nodes["containerdConfig"], err = gke.convert("containerdConfig", gke["ContainerdConfig"])
	if err != nil {
		return nil, err
	}
	out, err := json.MarshalIndent(nodes, "", " ")
	return append(out, '\n'), err
}

func load(path string) (schemas, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; run go mod download google.golang.org/api", err)
	}
	var doc struct{ Schemas schemas }
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return doc.Schemas, nil
}

// convert turns the property called name, and all that it refers to, into a node.
func (s schemas) convert(name string, p property) (*node, error) {
	n := &node{
		Description: p.Description, Deprecated: p.Deprecated,
		OutputOnly: p.ReadOnly || strings.Contains(p.Description, "Output only."),
		InputOnly:  strings.Contains(p.Description, "Input only."),
	}
	if p.Ref != "" {
		p = s[p.Ref]
	}
	var err error
	switch {
	case p.Items != nil:
		n.Kind = "list"
		n.Elem, err = s.convert(name, *p.Items)
	case p.AdditionalProperties != nil:
		n.Kind = "map"
		n.Elem, err = s.convert(name, *p.AdditionalProperties)
	case p.Type == "object":
		n.Kind, n.Fields = "block", map[string]*node{}
		for key, child := range p.Properties {
			n.Fields[key], err = s.convert(key, child)
			if err != nil {
				return nil, err
			}
		}
	case len(p.Enum) > 0:
		n.Kind, n.Enum = "enum", p.Enum
	case enumsInProse[name]:
		n.Kind = "enum"
		n.Enum = valuesInProse(p.Description)
		if len(n.Enum) < 2 {
			err = fmt.Errorf("%s: its description no longer lists its values", name)
		}
	default:
		n.Kind = scalarKinds[p.Type+"/"+p.Format]
		if n.Kind == "" {
			err = fmt.Errorf("%s: package policy has no reader for type %q, format %q", name, p.Type, p.Format)
		}
	}
	return n, err
}

// valuesInProse returns the words in backquotes, from the first of them to the end of its sentence.
func valuesInProse(description string) []string {
	start := max(0, strings.Index(description, "`"))
	sentence, _, _ := strings.Cut(description[start:], ". ")
	var values []string
	for _, found := range backquoted.FindAllStringSubmatch(sentence, -1) {
		values = append(values, found[1])
	}
	return values
}
