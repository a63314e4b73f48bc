package policy

import (
	"encoding/json"

	"github.com/fleet-enroller/enroller/internal/feature"
)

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

// maxRecordedBytes bounds what the policies together set on one cluster. Its record keeps each field
// several times over, to know our writes and to go back on them, and Firestore stores at most 1 MiB.
const maxRecordedBytes = 64 << 10

// recordedSize estimates what one copy of a field takes in a record.
func recordedSize(path feature.Path, value any, policyID string) int {
	const (
		longestValue = 160 // a longer one is kept as a digest
		punctuation  = 8
		forEachScope = 320 // each is a write of its own
	)
	if path == "fleet.scopes" {
		return len(asList(value)) * (forEachScope + len(policyID))
	}
	// Both are measured as stored, where a quote or a < takes more than a byte.
	name, _ := json.Marshal(string(path) + policyID)
	text, _ := json.Marshal(value) // a clean value is JSON
	return len(name) + min(len(text), longestValue) + punctuation
}

// checkRecordedSize refuses a policy that alone sets too much.
func (r *reader) checkRecordedSize(id string, settings []setting) {
	size := 0
	for _, s := range settings {
		size += recordedSize(s.path, s.value, id)
	}
	if size > maxRecordedBytes {
		r.fail(&place{}, "the policy's fields and scopes take %d KiB to record, and a cluster's record has room for %d KiB: set fewer map entries or scopes",
			size>>10+1, maxRecordedBytes>>10)
	}
}
