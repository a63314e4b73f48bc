package firestored

import (
	"maps"
	"strings"

	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
)

type fields = map[string]*pb.Value

// fieldPath leads through nested maps to a field. It is never empty.
type fieldPath []string

// nameField stands for the document's name in a query.
const nameField = "__name__"

// parseFieldPath reads a dotted path. A part that is not an identifier must be in backquotes.
func parseFieldPath(text string) (fieldPath, error) {
	var path fieldPath
	for rest, more := text, true; more; {
		var part string
		var ok bool
		if strings.HasPrefix(rest, "`") {
			part, rest, ok = cutQuoted(rest)
			rest, more = strings.CutPrefix(rest, ".")
			ok = ok && part != "" && (more || rest == "")
		} else {
			part, rest, more = strings.Cut(rest, ".")
			ok = identifier(part)
		}
		if !ok {
			return nil, invalid("Invalid property path %q. Put backquotes around a part that is not an identifier.", text)
		}
		path = append(path, part)
	}
	return path, nil
}

func cutQuoted(text string) (part, rest string, ok bool) {
	var b []byte
	for i := 1; i < len(text); i++ {
		if text[i] == '`' {
			return string(b), text[i+1:], true
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		b = append(b, text[i])
	}
	return "", "", false
}

func parseFieldPaths(texts []string) ([]fieldPath, error) {
	paths := make([]fieldPath, len(texts))
	for i, text := range texts {
		var err error
		if paths[i], err = parseFieldPath(text); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func identifier(s string) bool {
	for i, c := range s {
		letter := c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return s != ""
}

var escaper = strings.NewReplacer(`\`, `\\`, "`", "\\`")

func (p fieldPath) String() string {
	parts := make([]string, len(p))
	for i, part := range p {
		if !identifier(part) {
			part = "`" + escaper.Replace(part) + "`"
		}
		parts[i] = part
	}
	return strings.Join(parts, ".")
}

func (p fieldPath) isName() bool { return len(p) == 1 && p[0] == nameField }

// in returns the value at the path, or nil.
func (p fieldPath) in(f fields) *pb.Value {
	for _, part := range p[:len(p)-1] {
		f = f[part].GetMapValue().GetFields()
	}
	return f[p[len(p)-1]]
}

// of is like in, but also knows the document's name.
func (p fieldPath) of(doc *pb.Document) *pb.Value {
	if p.isName() {
		return &pb.Value{ValueType: &pb.Value_ReferenceValue{ReferenceValue: doc.Name}}
	}
	return p.in(doc.Fields)
}

// with returns f with v at the path, or with nothing there when v is nil. It leaves f unchanged.
func (p fieldPath) with(f fields, v *pb.Value) fields {
	if v == nil && p.in(f) == nil {
		return f
	}
	out := make(fields, len(f)+1)
	maps.Copy(out, f)
	switch {
	case len(p) > 1:
		out[p[0]] = mapValue(p[1:].with(f[p[0]].GetMapValue().GetFields(), v))
	case v == nil:
		delete(out, p[0])
	default:
		out[p[0]] = v
	}
	return out
}

// masked returns the document with only the given fields. A nil mask keeps them all.
func masked(doc *pb.Document, mask []fieldPath) *pb.Document {
	if mask == nil {
		return doc
	}
	out := &pb.Document{Name: doc.Name, CreateTime: doc.CreateTime, UpdateTime: doc.UpdateTime}
	for _, path := range mask {
		out.Fields = path.with(out.Fields, path.in(doc.Fields))
	}
	return out
}

func parseMask(mask *pb.DocumentMask) ([]fieldPath, error) {
	if mask == nil {
		return nil, nil
	}
	return parseFieldPaths(mask.FieldPaths)
}
