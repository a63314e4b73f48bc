package policy

// maxDepth is twice what the schema needs with every block in a one-element list.
const maxDepth = 40

// isTooLarge reports whether a value is over MaxPolicyBytes, or is nested too deeply.
func isTooLarge(value any) bool { return sizeOf(value, 0) > MaxPolicyBytes }

// sizeOf counts bytes much as Firestore does. It gives up once past the limit.
func sizeOf(value any, depth int) int {
	if depth > maxDepth {
		return MaxPolicyBytes + 1
	}
	size := 1
	switch v := value.(type) {
	case string:
		return len(v) + 1
	case []byte:
		return len(v)
	case []any:
		for _, item := range v {
			size += sizeOf(item, depth+1)
			if size > MaxPolicyBytes {
				break
			}
		}
	case map[string]any:
		for key, item := range v {
			size += len(key) + 1 + sizeOf(item, depth+1)
			if size > MaxPolicyBytes {
				break
			}
		}
	default:
		return 8
	}
	return size
}
