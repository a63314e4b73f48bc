package policy

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isBlank covers the zero-width characters that come along when text is copied from a web page.
func isBlank(c rune) bool { return unicode.IsSpace(c) || c == '\u200b' || c == '\ufeff' }

func trim(text string) string { return strings.TrimFunc(text, isBlank) }

// isFullWidth reports whether c is the wide twin of an ASCII character, as East Asian keyboards type it.
func isFullWidth(c rune) bool { return c >= '！' && c <= '～' }

// foldName reduces a name to what all its spellings share: sync_repo and SyncRepo both become syncrepo.
func foldName(name string) string {
	return strings.Map(func(c rune) rune {
		if isFullWidth(c) {
			c -= '！' - '!'
		}
		if c == '_' || c == '-' || isBlank(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}

// splitCommas returns the parts of text between commas and line breaks, without those that are blank.
func splitCommas(text string) []string {
	isSeparator := func(c rune) bool { return c == ',' || c == '\n' }
	var parts []string
	for typed := range strings.FieldsFuncSeq(text, isSeparator) {
		if part := trim(typed); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// isPrintable reports whether text is UTF-8 with no control characters but white space.
func isPrintable(text string) bool {
	isStray := func(c rune) bool { return unicode.IsControl(c) && !unicode.IsSpace(c) }
	return utf8.ValidString(text) && !strings.ContainsFunc(text, isStray)
}
