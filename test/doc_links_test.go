package test

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/internal/testenv"
)

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	t.Parallel()
	for _, page := range append(manualPages(t), "README.md", "CONTRIBUTING.md", "deploy/README.md") {
		for _, link := range captured(`\]\(([^):]+)\)`, projectFile(t, page)) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := os.Stat(filepath.Join(testenv.Root(t), target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link)
			} else if anchor != "" && !slices.Contains(anchorsOf(projectFile(t, target)), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, link)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	t.Parallel()
	readme := projectFile(t, "README.md")
	for _, page := range manualPages(t) {
		if !strings.Contains(readme, "]("+page+")") {
			t.Errorf("the README has no link to %s", page)
		}
	}
}

func manualPages(t *testing.T) (pages []string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))
	if err != nil || len(files) == 0 {
		t.Fatalf("found no pages in docs: %v", err)
	}
	for _, file := range files {
		pages = append(pages, "docs/"+filepath.Base(file))
	}
	return pages
}

func anchorsOf(markdown string) (anchors []string) {
	for _, heading := range captured(`(?m)^#+ (.+)$`, markdown) {
		anchors = append(anchors, anchorOf(heading))
	}
	return anchors
}

var headingPunctuation = regexp.MustCompile(`[^\w -]`)

// anchorOf names a heading as GitHub does.
func anchorOf(heading string) string {
	words := headingPunctuation.ReplaceAllString(strings.ToLower(heading), "")
	return strings.ReplaceAll(words, " ", "-")
}
