package enroll

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryReasonIsDocumentedOnce(t *testing.T) {
	source, err := os.ReadFile("reason.go")
	if err != nil {
		t.Fatal(err)
	}
	docs, err := os.ReadFile("../docs/records.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(docs), "## Reasons")
	reasons := regexp.MustCompile(`Reason = "(\w+)"`).FindAllStringSubmatch(string(source), -1)
	for _, reason := range reasons {
		if n := strings.Count(table, "\n| `"+reason[1]+"` |"); n != 1 {
			t.Errorf("docs/records.md has %d rows for %s, want 1", n, reason[1])
		}
	}
	if rows := strings.Count(table, "\n| `") - 1; rows != len(reasons) {
		t.Errorf("docs/records.md has %d rows for %d reasons", rows, len(reasons))
	}
}
