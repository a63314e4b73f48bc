package gcp

import "strings"

// A field mask is a list of dotted paths. That is the one form that Google documents for the
// X-Goog-FieldMask header, and the fields parameter takes it too.

// under returns the mask that asks for these fields of parent, which may be a list.
func under(parent, fields string) string {
	return parent + "." + strings.ReplaceAll(fields, ",", ","+parent+".")
}
