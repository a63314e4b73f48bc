package policy

import (
	"fmt"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// maxDepth is twice what the schema needs with every block in a one-element list.
const maxDepth = 40

// Parse reads a policy as people type it, and reports everything that is wrong with it.
// The Policy is never nil. An invalid one wants nothing, but has the mode, priority, match and rollout
// that could be read, so that its clusters can wait for it.
func Parse(id string, doc map[string]any, sources Sources) (*Policy, Report) {
	r := &reader{sources: sources, broken: map[string]bool{}, places: map[string]*place{}}
	top := &place{}
	const tooLarge = "the policy is over the limit of %d KiB, or is nested too deeply: split it into several policies, which are layered"
	oversize := sizeOf(doc, 0) > MaxPolicyBytes
	if oversize {
		r.fail(top, tooLarge, MaxPolicyBytes>>10)
	}
	clean := asMap(r.read(documentSchema(), top, doc))
	if clean["match"] == nil && !r.broken["match"] && !r.broken["spec"] {
		r.fail(r.below(top, "match"), "match is missing: %s", sayAll)
	}
	r.warnOfOtherProjects(asText(asMap(clean["fleet"])["project"]))

	p := &Policy{ID: id, Mode: DryRun, Priority: asInteger(clean["priority"]), Description: asText(clean["description"])}
	if mode := asText(clean["mode"]); mode != "" {
		p.Mode = Mode(mode)
	}
	p.Rollout = rolloutOf(asMap(clean["rollout"]))
	p.rollout = asMap(clean["rollout"])
	delete(clean, "rollout")
	if p.Description == "" {
		delete(clean, "description")
	}
	clean["mode"], clean["priority"] = string(p.Mode), p.Priority
	// The clean spelling can be the longer one, and it must be readable again.
	if !oversize && sizeOf(clean, 0) > MaxPolicyBytes {
		r.fail(top, tooLarge, MaxPolicyBytes>>10)
	}

	p.document = map[string]any{"mode": clean["mode"], "priority": clean["priority"]}
	if match := asMap(clean["match"]); match != nil && !r.broken["match"] {
		p.document["match"], p.matcher = match, newMatcher(match, r.where)
	}
	if r.report.Valid() {
		p.document, p.settings = clean, settingsOf(clean)
	}
	if r.unshown > 0 {
		r.report.Errors = append(r.report.Errors, Issue{Message: fmt.Sprintf("%d more errors are not shown: correct these first", r.unshown)})
	}
	return p, r.report
}

// Document returns a copy of the clean document, without rollout. Every spelling of a policy gives the
// same one, and parsing it again gives the same policy. An invalid policy's has only mode, priority and match.
func (p *Policy) Document() map[string]any { return feature.Spec(p.document).Clone() }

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
			if size += sizeOf(item, depth+1); size > MaxPolicyBytes {
				break
			}
		}
	case map[string]any:
		for key, item := range v {
			if size += len(key) + 1 + sizeOf(item, depth+1); size > MaxPolicyBytes {
				break
			}
		}
	default:
		return 8
	}
	return size
}

// DocumentWithRollout returns Document with the clean rollout block, if the policy has one.
func (p *Policy) DocumentWithRollout() map[string]any {
	doc := p.Document()
	if len(p.rollout) > 0 {
		doc["rollout"] = map[string]any(feature.Spec(p.rollout).Clone())
	}
	return doc
}
