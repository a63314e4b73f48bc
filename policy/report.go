package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxIssues keeps a report well inside a Firestore document.
const maxIssues = 200

// place is where a value is, in the clean document and as typed.
type place struct {
	parent *place
	path   string
	typed  []string
}

func (p *place) field(name string, typed []string) *place {
	return &place{parent: p, path: joinPath(p.path, name), typed: typed}
}

func (p *place) item(index int, typed []string) *place {
	return &place{parent: p, path: p.path + "[" + strconv.Itoa(index) + "]", typed: typed}
}

// typedAt returns the typed path of the key or index under p.
func (p *place) typedAt(key string) []string { return append(slices.Clip(p.typed), key) }

// respelt returns the same field, reached as typed through one more key or index.
func (p *place) respelt(key string) *place {
	return &place{parent: p.parent, path: p.path, typed: p.typedAt(key)}
}

func joinPath(path, key string) string {
	switch {
	case key == "" || strings.Contains(key, ".") || key != shorten(key):
		return path + "[" + quote(key) + "]"
	case path == "":
		return key
	}
	return path + "." + key
}

// reader reads one document and gathers everything that is wrong with it.
type reader struct {
	sources Sources
	report  Report
	broken  map[string]bool   // clean paths with an error at or under them
	places  map[string]*place // where each field of a block was typed, by clean path
	where   *condition        // match.where, once compiled
	unshown int               // errors past maxIssues
}

// fail records an error. It returns nil, which to the reader is a value that could not be read.
func (r *reader) fail(at *place, format string, args ...any) any {
	for p := at; p != nil; p = p.parent {
		r.broken[p.path] = true
	}
	if len(r.report.Errors) == maxIssues {
		r.unshown++
		return nil
	}
	r.report.Errors = append(r.report.Errors, Issue{Field: at.path, Message: fmt.Sprintf(format, args...), Typed: at.typed})
	return nil
}

func (r *reader) warn(at *place, format string, args ...any) {
	if len(r.report.Warnings) < maxIssues {
		r.report.Warnings = append(r.report.Warnings, Issue{Field: at.path, Message: fmt.Sprintf(format, args...), Typed: at.typed})
	}
}

// below returns the place of a field that was read under at.
func (r *reader) below(at *place, names ...string) *place {
	for _, name := range names {
		if known := r.places[joinPath(at.path, name)]; known != nil {
			at = known
		} else {
			at = at.field(name, at.typed)
		}
	}
	return at
}

var (
	userInfo    = regexp.MustCompile(`(://)\S*@|[^\s/:]+:[^\s/]\S*@`)
	queryString = regexp.MustCompile(`\?\S*=\S*`)
)

// quote shows typed text in a message: short, and without the parts of an address that may hold a secret.
func quote(text string) string {
	return strconv.Quote(shorten(queryString.ReplaceAllString(userInfo.ReplaceAllString(text, "$1***@"), "?***")))
}

func shorten(text string) string {
	const longest = 200
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}

// either lists choices as "a, b or c".
func either(choices []string) string {
	if last := len(choices) - 1; last > 0 {
		return strings.Join(choices[:last], ", ") + " or " + choices[last]
	}
	return strings.Join(choices, "")
}
