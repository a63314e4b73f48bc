package policy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// placeholderForm is braces round something like a name. JSON, CEL maps and {2,3} are not.
	placeholderForm     = regexp.MustCompile(`\{ *[\pL_][\pL\pN_./ -]*\}`)
	knownPlaceholder    = regexp.MustCompile(`^\{(project|location|name|labels\.[\pL\pN_./-]+)\}$`)
	unclosedPlaceholder = regexp.MustCompile(`\{(project|location|name|labels\.[\w-]+)(?:[/)\]][^}]*)?$`)
	// placeholderNames gives the placeholder that an author probably means by each word.
	placeholderNames = map[string]string{
		"project": "project", "location": "location", "region": "location", "zone": "location",
		"name": "name", "cluster": "name", "labels": "labels",
	}
)

// checkPlaceholders refuses a placeholder that is unknown, is not closed, or is written as in a shell.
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
		near += "." + cmp.Or(key, "KEY")
	}
	if near == "" {
		return fmt.Errorf("unknown placeholder %s: there are only %s", shorten(found), known)
	}
	return fmt.Errorf("unknown placeholder %s: did you mean {%s}? There are only %s", shorten(found), shorten(near), known)
}

// hasPlaceholder reports whether there is anything to fill in a clean value.
func hasPlaceholder(value any) bool {
	_, unfilled := fillPlaceholders(value, &Subject{})
	return unfilled != ""
}

// fillPlaceholders returns a copy of value with its placeholders filled in. Of those that have no value
// for s, unfilled is the first in alphabetical order.
func fillPlaceholders(value any, s *Subject) (filled any, unfilled string) {
	var missing []string
	valueOf := func(placeholder string) string {
		text := s.placeholder(strings.Trim(placeholder, "{}"))
		if text == "" {
			missing = append(missing, placeholder)
		}
		return text
	}
	// Each text is passed over once, so braces in a label's value are never taken for a placeholder.
	filled = mapTexts(value, func(text string) string { return placeholderForm.ReplaceAllStringFunc(text, valueOf) })
	if len(missing) > 0 {
		unfilled = slices.Min(missing)
	}
	return filled, unfilled
}

// mapTexts returns a copy of value in which change has been applied to each text. Keys stay as they are.
func mapTexts(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = mapTexts(item, change)
		}
		return list
	case map[string]any:
		block := make(map[string]any, len(v))
		for key, item := range v {
			block[key] = mapTexts(item, change)
		}
		return block
	}
	return value
}

// unfilledError says why a placeholder has no value for a cluster. It continues a sentence about the field.
func unfilledError(placeholder string) error {
	if key, isLabel := strings.CutPrefix(strings.Trim(placeholder, "{}"), "labels."); isLabel {
		return fmt.Errorf("needs %s, and the cluster's label %s is missing or empty: add the label, or narrow the policy's match", placeholder, key)
	}
	return fmt.Errorf("needs %s, which this member lacks: narrow the policy's match", placeholder)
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

// lowerOutsidePlaceholders lowers the case of text, but not of its placeholders, since label keys are exact.
func lowerOutsidePlaceholders(text string) string {
	var lowered strings.Builder
	done := 0
	for _, span := range placeholderForm.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		lowered.WriteString(strings.ToLower(text[done:start]))
		lowered.WriteString(text[start:end])
		done = end
	}
	lowered.WriteString(strings.ToLower(text[done:]))
	return lowered.String()
}

// fitsOnceFilled reports whether text has the form, supposing that its placeholders are filled in well.
func fitsOnceFilled(form *regexp.Regexp, text string) bool {
	return form.MatchString(placeholderForm.ReplaceAllString(text, "x"))
}
