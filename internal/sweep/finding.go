package sweep

import (
	"errors"
	"slices"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/policy"
)

// Finding is one cluster in a scan. With Err set, the assessment is incomplete.
type Finding struct {
	*enroll.Assessment
	Err error
}

// NeedsWork reports whether reconciling the cluster would write anything, to Google or to its record.
func (s *Scan) NeedsWork(f Finding) bool {
	if f.Err != nil {
		return shouldRecordError(f.Input.Last, f.Err)
	}
	writesToGoogle := len(f.Result.Steps) > 0 && !s.assessor.ReadOnly
	return writesToGoogle || s.assessor.Record(f.Assessment, false).Differs(f.Input.Last)
}

// shouldRecordError reports whether a cluster that could not be assessed needs a run of its own,
// which is the only thing that can put the error in its record.
func shouldRecordError(last enroll.Record, err error) bool {
	if last.Cluster == "" {
		return true // it has no record yet
	}
	return !isPassing(err) && last.State != enroll.Removed && last.State != enroll.Blocked
}

// Concerns reports whether a policy matches a finding's cluster in any of its texts, or used to.
// A text that cannot be evaluated for the cluster counts as a match.
func Concerns(f Finding, id string, texts []*policy.Policy) bool {
	// A dry run that was enforced on the cluster is only among its revisions.
	if slices.Contains(f.Input.Last.Policies, id) || f.Input.Last.Revisions[id] != 0 {
		return true
	}
	subject := f.Input.Subject()
	return subject.Name != "" && slices.ContainsFunc(texts, func(p *policy.Policy) bool {
		if p.ID != id {
			return false
		}
		match := p.Match(subject)
		return match.Matched || match.Err != nil
	})
}

// Unreadable is a project, folder or organization that could not be read in full. What lies in it
// is unknown, and must never be taken as absent.
type Unreadable struct {
	Name string
	Err  error
}

func unreadableProject(ref string, err error) Unreadable {
	return Unreadable{Name: "projects/" + ref, Err: err}
}

// hasError goes by the message, because all the clusters of a project or a fleet tend to fail alike.
func hasError(unreadable []Unreadable, err error) bool {
	return slices.ContainsFunc(unreadable, func(u Unreadable) bool { return errors.Is(u.Err, err) || u.Err.Error() == err.Error() })
}

// isPassing reports whether err is a fault that is likely to go away by itself.
func isPassing(err error) bool {
	fault, ok := errors.AsType[*enroll.Fault](err)
	return ok && fault.Passing()
}

func isDenied(err error) bool {
	fault, ok := errors.AsType[*enroll.Fault](err)
	return ok && fault.Kind == enroll.Denied
}
