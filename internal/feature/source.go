package feature

// source is a part of a spec that says where the feature gets its content. Without one the feature does nothing.
type source struct {
	path Path
}

func (s source) isIn(spec Spec) bool {
	value, _ := spec.Get(s.path)
	switch v := value.(type) {
	case map[string]any:
		return len(v) > 0
	case []any:
		return len(v) > 0
	default:
		return false
	}
}
