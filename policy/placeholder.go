package policy

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	// placeholderForm is braces round something like a name. JSON, CEL maps and {2,3} are not.
	placeholderForm     = regexp.MustCompile(`\{ *[\pL_][\pL\pN_./ -]*\}`)
	knownPlaceholder    = regexp.MustCompile(`^\{(project|location|name|labels\.[\pL\pN_./-]+)\}$`)
	unclosedPlaceholder = regexp.MustCompile(`\{(project|location|name|labels\.[\w-]+)(?:[/)\]][^}]*)?$`)
	placeholderNames    = map[string]string{
		"project": "project", "location": "location", "region": "location", "zone": "location",
		"name": "name", "cluster": "name", "labels": "labels",
	}
)

func checkPlaceholders(text string) error {
	if !strings.Contains(text, "{") {
		return nil
	}
	for _, span := range placeholderForm.FindAllStringIndex(text, -1) {
		found := text[span[0]:span[1]]
		if !knownPlaceholder.MatchString(found) {
			return unknownPlaceholder(found)
		}
		if strings.HasSuffix(text[:span[0]], "$") {
			return fmt.Errorf("the $ in $%s would stay in the value: write %s", found, found)
		}
	}
	if found := unclosedPlaceholder.FindStringSubmatch(text); found != nil {
		return fmt.Errorf("a placeholder is not closed: write {%s}", found[1])
	}
	return nil
}

func unknownPlaceholder(found string) error {
	const known = "{project}, {location}, {name} and {labels.KEY}"
	name := strings.TrimPrefix(strings.Trim(found, "{ }"), "cluster.")
	head, key, _ := strings.Cut(name, ".")
	near := nearest(head, placeholderNames)
	if near == "labels" {
		if key == "" {
			key = "KEY"
		}
		near += "." + key
	}
	if near == "" {
		return fmt.Errorf("unknown placeholder %s: there are only %s", shorten(found), known)
	}
	return fmt.Errorf("unknown placeholder %s: did you mean {%s}? There are only %s", shorten(found), shorten(near), known)
}

// hasPlaceholder reports whether there is anything to fill in a clean value.
func hasPlaceholder(value any) bool {
	_, unfilled := fill(value, &Subject{})
	return unfilled != ""
}

// fill returns a copy of value with its placeholders filled in, in one pass, so that a label's text
// is never expanded. unfilled names a placeholder that has no value for s.
func fill(value any, s *Subject) (filled any, unfilled string) {
	missing := func(placeholder string) {
		if placeholder != "" && (unfilled == "" || placeholder < unfilled) {
			unfilled = placeholder
		}
	}
	child := func(item any) any {
		item, placeholder := fill(item, s)
		missing(placeholder)
		return item
	}
	switch v := value.(type) {
	case string:
		value = placeholderForm.ReplaceAllStringFunc(v, func(placeholder string) string {
			text := s.placeholder(placeholder[1 : len(placeholder)-1])
			if text == "" {
				missing(placeholder)
			}
			return text
		})
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = child(item)
		}
		value = list
	case map[string]any:
		block := make(map[string]any, len(v))
		for key, item := range v {
			block[key] = child(item)
		}
		value = block
	}
	return value, unfilled
}

func (s *Subject) placeholder(name string) string {
	switch name {
	case "project":
		return s.Project
	case "location":
		return s.Location
	case "name":
		return s.Name
	}
	return s.Labels[strings.TrimPrefix(name, "labels.")]
}
