package yamljson

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// outline spells each node as line, tag and value.
func outline(n *yaml.Node) string {
	parts := []string{fmt.Sprintf("%d%s=%s", n.Line, n.Tag, n.Value)}
	for _, child := range n.Content {
		parts = append(parts, outline(child))
	}
	return strings.Join(parts, " ")
}

func TestTree(t *testing.T) {
	for text, want := range map[string]string{
		`[1, 1.30, "1", true, null]`:    "1!!seq= 1!!int=1 1!!float=1.30 1!!str=1 1!!bool=true 1!!null=null",
		`"a\/b \ud83d\ude00"`:           "1!!str=a/b 😀",
		`{"b": 1, "a": 2, "b": 3}`:      "1!!map= 1!!str=b 1!!int=1 1!!str=a 1!!int=2 1!!str=b 1!!int=3",
		"{\n\t\"a\"\n: [\n],\n\"b\":0}": "1!!map= 2!!str=a 3!!seq= 5!!str=b 5!!int=0",
	} {
		root, isJSON := Tree(text)
		if !isJSON {
			t.Errorf("%q is not taken for JSON", text)
		} else if got := outline(root); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestOtherTextIsNotJSON(t *testing.T) {
	for _, text := range []string{"", "a: 1", "{a: 1}", "[1,]", "{} {}", "{} # note"} {
		if _, isJSON := Tree(text); isJSON {
			t.Errorf("%q is taken for JSON", text)
		}
	}
}
