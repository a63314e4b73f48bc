package feature

// Spec is one feature's settings in the API's JSON form: maps, lists, strings and booleans, with
// 64-bit integers as strings. A nil Spec is an absent one.
type Spec map[string]any

// Clone returns a deep copy, which is never nil.
func (s Spec) Clone() Spec {
	out := make(Spec, len(s))
	for key, value := range s {
		out[key] = cloneValue(value)
	}
	return out
}

func cloneValue(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return map[string]any(Spec(v).Clone())
	case []any:
		out := make([]any, len(v))
		for i := range v {
			out[i] = cloneValue(v[i])
		}
		return out
	}
	return value
}

// Get returns the value at path.
func (s Spec) Get(path Path) (any, bool) {
	var value any = map[string]any(s)
	for _, key := range path.Keys() {
		parent, _ := value.(map[string]any)
		child, found := parent[key]
		if !found {
			return nil, false
		}
		value = child
	}
	return value, true
}

// Text returns the string at path, or "".
func (s Spec) Text(path Path) string {
	value, _ := s.Get(path)
	text, _ := value.(string)
	return text
}

// Set stores a copy of value at path. An empty map only makes sure that a map is there.
func (s Spec) Set(path Path, value any) {
	keys := path.Keys()
	if block, isBlock := value.(map[string]any); isBlock && len(block) == 0 {
		s.ensureBlock(keys)
		return
	}
	last := len(keys) - 1
	parent := s.ensureBlock(keys[:last])
	parent[keys[last]] = cloneValue(value)
}

// ensureBlock returns the map that keys lead to, and makes each map on the way that is missing.
func (s Spec) ensureBlock(keys []string) map[string]any {
	block := map[string]any(s)
	for _, key := range keys {
		child, isBlock := block[key].(map[string]any)
		if !isBlock {
			child = map[string]any{}
			block[key] = child
		}
		block = child
	}
	return block
}

// Delete removes the field at path, and nothing else.
func (s Spec) Delete(path Path) {
	keys := path.Keys()
	parent := map[string]any(s)
	for _, key := range keys[:len(keys)-1] {
		parent, _ = parent[key].(map[string]any)
	}
	delete(parent, keys[len(keys)-1])
}

// Leaves returns every field that the spec sets. A list is one field, and so is an empty map.
func (s Spec) Leaves() map[Path]any {
	leaves := map[Path]any{}
	var walk func(Path, map[string]any)
	walk = func(at Path, block map[string]any) {
		for key, value := range block {
			if child, ok := value.(map[string]any); ok && len(child) > 0 {
				walk(at.Child(key), child)
			} else if value != nil {
				leaves[at.Child(key)] = value
			}
		}
	}
	walk("", s)
	return leaves
}
