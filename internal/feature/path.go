package feature

import (
	"strconv"
	"strings"
)

// Path names one field of a Spec. Map keys may hold dots, so build paths with Child.
type Path string

var (
	escapeKey   = strings.NewReplacer("~", "~0", ".", "~1")
	unescapeKey = strings.NewReplacer("~1", ".", "~0", "~")
)

// Child returns the path of key under p.
func (p Path) Child(key string) Path {
	if p == "" {
		return Path(escapeKey.Replace(key))
	}
	return p + "." + Path(escapeKey.Replace(key))
}

// Keys returns the map keys that lead to the field.
func (p Path) Keys() []string {
	keys := strings.Split(string(p), ".")
	for i, key := range keys {
		keys[i] = unescapeKey.Replace(key)
	}
	return keys
}

// Within reports whether p is parent or lies under it.
func (p Path) Within(parent Path) bool {
	rest, hasPrefix := strings.CutPrefix(string(p), string(parent))
	if !hasPrefix {
		return false
	}
	return rest == "" || rest[0] == '.'
}

// fits reports whether p is the pattern. A * as the pattern's last key stands for any one key.
func (p Path) fits(pattern Path) bool {
	parent, anyKey := strings.CutSuffix(string(pattern), "*")
	if !anyKey {
		return p == pattern
	}
	key, isUnder := strings.CutPrefix(string(p), parent)
	return isUnder && !strings.Contains(key, ".")
}

// String spells the path for people: a.b["key.with.dots"].
func (p Path) String() string {
	var b strings.Builder
	for i, key := range p.Keys() {
		switch {
		case strings.Contains(key, "."):
			b.WriteString("[" + strconv.Quote(key) + "]")
		case i > 0:
			b.WriteString("." + key)
		default:
			b.WriteString(key)
		}
	}
	return b.String()
}
