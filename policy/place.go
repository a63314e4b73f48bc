package policy

import (
	"slices"
	"strconv"
	"strings"
)

// place is where a value is. An issue names the clean path, and a file's line is found by the typed one.
type place struct {
	parent *place
	// path is the place in the clean document, such as match.projects[0].
	path string
	// typed holds the keys and list indexes that lead there, as the author spelt them.
	typed []string
	// form is set while a block is read, and passes to the places under it.
	form form
}

// form says for which tool a value was written, where that changes its meaning.
type form int

const (
	plainForm form = iota
	terraformForm
	clientConfigForm
)

func (p *place) field(name string, typed []string) *place {
	return &place{parent: p, path: joinPath(p.path, name), typed: typed, form: p.form}
}

func (p *place) item(index int, typed []string) *place {
	return &place{parent: p, path: p.path + "[" + strconv.Itoa(index) + "]", typed: typed, form: p.form}
}

// typedAt returns the typed path of the key or index under p.
func (p *place) typedAt(key string) []string { return append(slices.Clip(p.typed), key) }

// retyped returns the same field, for a value that was typed deeper, such as the only item of a list.
func (p *place) retyped(typed []string) *place {
	return &place{parent: p.parent, path: p.path, typed: typed, form: p.form}
}

// joinPath adds a key to a clean path. A key that is empty, dotted or long goes in brackets.
func joinPath(path, key string) string {
	switch {
	case key == "" || strings.Contains(key, ".") || key != shorten(key):
		return path + "[" + quote(key) + "]"
	case path == "":
		return key
	}
	return path + "." + key
}
