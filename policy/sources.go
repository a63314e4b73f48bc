package policy

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Sources says where Config Sync may sync from. The zero value allows any source.
type Sources struct {
	prefixes []source
}

// source is a repository's address, whatever the protocol: the host, then the path's segments.
type source struct {
	segments []string
	tagged   bool
}

// ParseSources reads ENROLLER_SOURCES: comma-separated prefixes, such as github.com/acme.
func ParseSources(text string) (Sources, error) {
	var sources Sources
	for _, entry := range splitCommas(text) {
		prefix, err := parseSource(entry)
		if err == nil && (prefix.tagged || strings.Contains(entry, "*")) {
			err = errors.New("a prefix takes no tag and no wildcard")
		}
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

// Allows reports whether a git or OCI address falls under one of the prefixes.
func (s Sources) Allows(address string) bool { return s.check(address) == nil }

// String lists the prefixes as they were understood.
func (s Sources) String() string {
	names := make([]string, len(s.prefixes))
	for i, prefix := range s.prefixes {
		names[i] = strings.Join(prefix.segments, "/")
	}
	return strings.Join(names, ", ")
}

func (s Sources) check(address string) error {
	if len(s.prefixes) == 0 {
		return nil
	}
	at, err := parseSource(address)
	if err != nil {
		return fmt.Errorf("%s cannot be checked against ENROLLER_SOURCES, because %w: write the repository's plain address", quote(address), err)
	}
	for _, prefix := range s.prefixes {
		if n := len(prefix.segments); n <= len(at.segments) && slices.Equal(prefix.segments, at.segments[:n]) {
			return nil
		}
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
	fixed := address[:first[0]]
	at, err := parseSource(fixed[:strings.LastIndex(fixed, "/")+1])
	if err != nil {
		return nil // the host itself depends on a placeholder
	}
	for _, prefix := range s.prefixes {
		if n := min(len(prefix.segments), len(at.segments)); slices.Equal(prefix.segments[:n], at.segments[:n]) {
			return nil
		}
	}
	return s.outside(address)
}

func (s Sources) outside(address string) error {
	return fmt.Errorf("%s is outside ENROLLER_SOURCES (%s): use a repository under one of those, or have the prefix added to the deployment", quote(address), s)
}

var (
	addressForm  = regexp.MustCompile(`^(?:([a-zA-Z]+)://)?(?:[\w.+@-]+@)?([a-zA-Z0-9][a-zA-Z0-9.-]*)(?::(\d+))?(/.*)?$`)
	scpForm      = regexp.MustCompile(`^(?:[\w.+-]+@)?([a-zA-Z0-9][a-zA-Z0-9.-]*):/?([^/].*)$`)
	imageTag     = regexp.MustCompile(`(?::\w[\w.-]*)?(?:@sha\d+:[0-9a-f]+)?$`)
	segmentForm  = regexp.MustCompile(`^[\pL\pN_ .~+=()*-]+$`)
	defaultPorts = map[string]string{"https": "443", "http": "80", "ssh": "22", "git": "9418", "oci": "443", "": "443"}
)

// parseSource refuses whatever two programs might read in different ways.
func parseSource(address string) (source, error) {
	var scheme, host, port, path string
	plain := addressForm.FindStringSubmatch(address)
	scp := scpForm.FindStringSubmatch(address)
	beforeColon, _, _ := strings.Cut(address, ":")
	switch {
	case scp != nil && !strings.Contains(address, "://") && (plain == nil || strings.Contains(beforeColon, "@")):
		scheme, host, path = "ssh", scp[1], scp[2]
	case plain != nil:
		scheme, host, port, path = strings.ToLower(plain[1]), plain[2], plain[3], plain[4]
	default:
		return source{}, errors.New("it is not a git or OCI address")
	}
	usual, known := defaultPorts[scheme]
	if !known {
		return source{}, fmt.Errorf("%s:// is not a git or OCI protocol", scheme)
	}
	if host = strings.ToLower(host); port != "" && port != usual {
		host += ":" + port
	}
	at := source{segments: []string{host}}
	if scheme == "" || scheme == "oci" {
		bare := imageTag.ReplaceAllString(path, "")
		at.tagged, path = bare != path, bare
	}
	if path = strings.TrimSuffix(strings.Trim(path, "/"), ".git"); path == "" {
		return at, nil
	}
	segments, err := pathSegments(path)
	at.segments = append(at.segments, segments...)
	return at, err
}

func pathSegments(path string) ([]string, error) {
	var segments []string
	for escaped := range strings.SplitSeq(path, "/") {
		segment, err := url.PathUnescape(escaped)
		if err != nil || !segmentForm.MatchString(segment) || strings.Trim(segment, ". ") == "" || strings.Contains(escaped, " ") {
			return nil, errors.New(`its path has "..", an empty segment or an unusual character`)
		}
		segments = append(segments, segment)
	}
	return segments, nil
}
