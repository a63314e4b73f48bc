package firestored

import (
	"strings"
	"unicode/utf8"
)

const maxIDBytes = 1500

// resource is a database's root or a path beneath it.
type resource struct {
	project, database string
	path              string // empty at the root
	segments          int
}

func databaseName(project, database string) string {
	return "projects/" + project + "/databases/" + database
}

func parseResource(name string) (resource, error) {
	parts := strings.Split(name, "/")
	if len(parts) < 5 || parts[0] != "projects" || parts[1] == "" || parts[2] != "databases" || parts[3] == "" ||
		parts[4] != "documents" || !utf8.ValidString(name) {
		return resource{}, invalid("%q is not a UTF-8 name under projects/P/databases/D/documents.", name)
	}
	for _, id := range parts[5:] {
		switch {
		case id == "" || id == "." || id == "..":
			return resource{}, invalid("Name %q contains an invalid resource id %q.", name, id)
		case reserved(id):
			return resource{}, invalid("Resource id %q is invalid because it is reserved.", id)
		case len(id) > maxIDBytes:
			return resource{}, invalid("A resource id is longer than %d bytes.", maxIDBytes)
		}
	}
	return resource{project: parts[1], database: parts[3], path: strings.Join(parts[5:], "/"), segments: len(parts) - 5}, nil
}

// parseDocument checks the name of a document, which must be in the named database if one is given.
func parseDocument(name, database string) (resource, error) {
	r, err := parseResource(name)
	switch {
	case err != nil:
		return r, err
	case r.segments == 0 || r.segments%2 != 0:
		return r, invalid("Document name %q lacks a document id.", name)
	case database != "" && database != databaseName(r.project, r.database):
		return r, invalid("Document %q is not in database %q.", name, database)
	}
	return r, nil
}

// parseCollection checks a collection's parent and id.
func parseCollection(parent, id string) (resource, error) {
	r, err := parseResource(parent + "/" + id)
	if err == nil && (r.segments%2 == 0 || strings.Contains(id, "/")) {
		err = invalid("%q under %q is not a collection.", id, parent)
	}
	return r, err
}

func reserved(name string) bool {
	return len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

func splitLast(name string) (parent, id string) {
	i := strings.LastIndexByte(name, '/')
	return name[:i], name[i+1:]
}
