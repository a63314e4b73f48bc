// Package repository reads the address of a git or OCI repository. It imports nothing of ours.
package repository

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Address is that of a git or OCI repository, without what differs between ways to reach it.
type Address struct {
	// segments holds the host, with its port if that is unusual, and then each part of the path.
	segments []string
	// Tagged says that the address ended in an image's tag or digest.
	Tagged bool
}

// IsUnder reports whether the repository is prefix, or lies under it.
func (r Address) IsUnder(prefix Address) bool {
	n := len(prefix.segments)
	return n <= len(r.segments) && slices.Equal(r.segments[:n], prefix.segments)
}

// String returns the host and the path.
func (r Address) String() string { return strings.Join(r.segments, "/") }

// Same reports whether two addresses lead to one repository. Those that cannot be read must be equal as text.
func Same(one, other string) bool {
	a, errA := Parse(one)
	b, errB := Parse(other)
	if errA != nil || errB != nil {
		return one == other
	}
	return slices.Equal(a.segments, b.segments)
}

var (
	addressForm  = regexp.MustCompile(`^(?:([a-zA-Z]+)://)?(?:[\w.+@-]+@)?([a-zA-Z0-9][a-zA-Z0-9.-]*)(?::(\d+))?(/.*)?$`)
	scpForm      = regexp.MustCompile(`^(?:[\w.+-]+@)?([a-zA-Z0-9][a-zA-Z0-9.-]*):/?([^/].*)$`)
	imageTag     = regexp.MustCompile(`(?::\w[\w.-]*)?(?:@sha\d+:[0-9a-f]+)?$`)
	segmentForm  = regexp.MustCompile(`^[\pL\pN_ .~+=()*-]+$`)
	defaultPorts = map[string]string{"https": "443", "http": "80", "ssh": "22", "git": "9418", "oci": "443", "": "443"}
)

// Parse refuses any address that two programs might read in different ways.
func Parse(address string) (Address, error) {
	parts, ok := splitAddress(address)
	if !ok {
		return Address{}, errors.New("it is not a git or OCI address")
	}
	usualPort, known := defaultPorts[parts.scheme]
	if !known {
		return Address{}, fmt.Errorf("%s:// is not a git or OCI protocol", parts.scheme)
	}
	host := strings.ToLower(parts.host)
	if parts.port != "" && parts.port != usualPort {
		host += ":" + parts.port
	}
	path := parts.path
	if parts.scheme == "" || parts.scheme == "oci" {
		path = imageTag.ReplaceAllString(path, "")
	}
	segments, err := pathSegments(strings.TrimSuffix(strings.Trim(path, "/"), ".git"))
	if err != nil {
		return Address{}, err
	}
	return Address{segments: append([]string{host}, segments...), Tagged: path != parts.path}, nil
}

type addressParts struct{ scheme, host, port, path string }

// splitAddress takes apart a URL, with or without its scheme, or git's short form for SSH, user@host:path.
func splitAddress(address string) (addressParts, bool) {
	asURL := addressForm.FindStringSubmatch(address)
	asSSH := scpForm.FindStringSubmatch(address)
	beforeColon, _, _ := strings.Cut(address, ":")
	mayBeSSH := asSSH != nil && !strings.Contains(address, "://")
	// Both forms fit host:5000/path. It has a port, unless a user comes first.
	prefersSSH := asURL == nil || strings.Contains(beforeColon, "@")
	switch {
	case mayBeSSH && prefersSSH:
		return addressParts{scheme: "ssh", host: asSSH[1], path: asSSH[2]}, true
	case asURL != nil:
		return addressParts{scheme: strings.ToLower(asURL[1]), host: asURL[2], port: asURL[3], path: asURL[4]}, true
	}
	return addressParts{}, false
}

func pathSegments(path string) ([]string, error) {
	if path == "" {
		return nil, nil
	}
	var segments []string
	for escaped := range strings.SplitSeq(path, "/") {
		segment, err := url.PathUnescape(escaped)
		onlyDots := strings.Trim(segment, ". ") == ""
		if err != nil || onlyDots || !segmentForm.MatchString(segment) || strings.Contains(escaped, " ") {
			return nil, errors.New(`its path has "..", an empty segment or an unusual character`)
		}
		segments = append(segments, segment)
	}
	return segments, nil
}
