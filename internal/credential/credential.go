// Package credential finds passwords and tokens in addresses. It imports nothing of ours.
//
// How much counts as a credential depends on what a false alarm would cost:
//
//   - InURL and InBareAddress refuse a policy, so they take only what is surely a password or a token.
//   - Redact hides text in records, so it also takes a user's name, which may be a token.
//   - RedactAnyUser hides text in a message about a typing mistake, so it takes whatever might be one.
//
// The first three must keep their answers. A policy that is live has to stay valid, and records hold a
// digest in place of each value that Redact changes, by which the function recognises its own writes.
package credential

import (
	"regexp"
	"strings"
)

const (
	// userName is one character of the name before a password.
	userName = `[\w.%+-]`
	// hidden replaces a match. It keeps what the pattern's groups caught before the credential.
	hidden = "$1$2***@"
)

var (
	inURL = anyOf(
		// A password may hold a slash, but not straight after digits: host:443/path@tag has no password.
		`://[^/\s:\[]*:(?:[^/\s]*|\d*[^\d/@\s][^\s@]*)@`,
		// A token in the user's place is known by GitHub's or GitLab's prefix, or by its length.
		`://(?:gh[pousr]_|github_pat_|glpat-|\w{32})[^/@\s]*@`,
	)
	inBareAddress = regexp.MustCompile(`^` + userName + `+:[^\s@/][^\s@]*@`)
	inProse       = anyOf(
		// This is user:password@ at the start of a word, or after a scheme.
		`(^|[\s"'(=]|\w+://)`+userName+`*:(?:[^\s"/0-9][^\s"]*|[0-9]+[^\s"/0-9][^\s"]*|[0-9]*)@`,
		// This is any user of an HTTP URL.
		`(https?://)[^/\s"]+@`,
	)
	anyUser = anyOf(`(://)\S*@`, `[^\s/:]+:[^\s/]\S*@`)

	// These have the shape of user:password@host and hold no secret: an image's digest after its tag,
	// and a service account as an IAM member.
	finalImageDigest = regexp.MustCompile(`@sha\d+:[0-9a-f]+$`)
	lookalike        = anyOf(`@sha(?:256|512):[0-9a-f]+`, `\bserviceAccount:[\w.+-]+@[\w.-]+\.gserviceaccount\.com`)
)

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(strings.Join(patterns, "|"))
}

// InURL reports whether text holds a URL with a password or a token in it.
func InURL(text string) bool {
	return strings.Contains(text, "@") && inURL.MatchString(text)
}

// InBareAddress reports whether an address without a scheme starts with user:password@.
// It is only for fields that hold an address, since other text may have that shape by chance.
func InBareAddress(address string) bool {
	return inBareAddress.MatchString(finalImageDigest.ReplaceAllString(address, ""))
}

// Redact hides the credentials of each address in text, with or without a scheme.
func Redact(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	var redacted strings.Builder
	done := 0
	for _, span := range lookalike.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		redacted.WriteString(inProse.ReplaceAllString(text[done:start], hidden))
		redacted.WriteString(text[start:end])
		done = end
	}
	redacted.WriteString(inProse.ReplaceAllString(text[done:], hidden))
	return redacted.String()
}

// RedactAnyUser hides all that stands before the @ of anything like an address, however malformed.
func RedactAnyUser(text string) string {
	return anyUser.ReplaceAllString(text, hidden)
}
