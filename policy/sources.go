package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/repository"
)

// Sources says where Config Sync may sync from. The zero value allows any source.
type Sources struct {
	prefixes []repository.Address
}

// ParseSources reads ENROLLER_SOURCES: comma-separated prefixes, such as github.com/acme.
func ParseSources(text string) (Sources, error) {
	var sources Sources
	for _, entry := range splitCommas(text) {
		prefix, err := parsePrefix(entry)
		if err != nil {
			return Sources{}, fmt.Errorf("ENROLLER_SOURCES: %s: %w; write a host and a path, such as github.com/acme", quote(entry), err)
		}
		sources.prefixes = append(sources.prefixes, prefix)
	}
	if len(sources.prefixes) == 0 && strings.TrimSpace(text) != "" {
		return Sources{}, errors.New("ENROLLER_SOURCES lists no prefix: name one, such as github.com/acme, or unset it to allow any source")
	}
	return sources, nil
}

func parsePrefix(text string) (repository.Address, error) {
	prefix, err := repository.Parse(text)
	if err != nil {
		return repository.Address{}, err
	}
	if prefix.Tagged || strings.Contains(text, "*") {
		return repository.Address{}, errors.New("a prefix takes no tag and no wildcard")
	}
	return prefix, nil
}

// Allows reports whether a git or OCI address falls under one of the prefixes.
func (s Sources) Allows(address string) bool { return s.check(address) == nil }

// String lists the prefixes as they were understood.
func (s Sources) String() string {
	names := make([]string, len(s.prefixes))
	for i, prefix := range s.prefixes {
		names[i] = prefix.String()
	}
	return strings.Join(names, ", ")
}

// check returns an error if the address is not allowed.
func (s Sources) check(address string) error {
	if len(s.prefixes) == 0 {
		return nil
	}
	repo, err := repository.Parse(address)
	if err != nil {
		return fmt.Errorf("%s cannot be checked against ENROLLER_SOURCES, because %w: write the repository's plain address", quote(address), err)
	}
	if slices.ContainsFunc(s.prefixes, repo.IsUnder) {
		return nil
	}
	return s.outside(address)
}

// checkTemplate refuses an address with placeholders only when no filling could be allowed.
// Layer checks each filled-in address.
func (s Sources) checkTemplate(address string) error {
	first := placeholderForm.FindStringIndex(address)
	if first == nil || len(s.prefixes) == 0 {
		return s.check(address)
	}
	// Only the whole segments before the first placeholder are the same for every cluster.
	before := address[:first[0]]
	fixed, err := repository.Parse(before[:strings.LastIndex(before, "/")+1])
	if err != nil {
		return nil // the host itself depends on a placeholder
	}
	for _, prefix := range s.prefixes {
		if fixed.IsUnder(prefix) || prefix.IsUnder(fixed) {
			return nil
		}
	}
	return s.outside(address)
}

func (s Sources) outside(address string) error {
	return fmt.Errorf("%s is outside ENROLLER_SOURCES (%s): use a repository under one of those, or have the prefix added to the deployment", quote(address), s)
}
