package outlook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/advice"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/shell"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// Policy is one reading of a policy.
type Policy struct {
	ID     string
	Status store.PolicyStatus
	// EditPending says that it has been saved since its status was, or that an edit waits to go live.
	EditPending bool
}

// Movement says whether a policy's open rollout goes on by itself. With none open, it is Reached.
func Movement(p Policy) Verdict {
	r := p.Status.Rollout
	fix := advice.Fix(p.ID, r)
	switch {
	case p.EditPending:
		// Until the edit is live, the status is that of the rollout before it.
		return awaitingEdits(p.ID)
	case !r.Underway():
		return Verdict{Outcome: Reached, Message: r.Message}
	case !r.Scanned:
		return underway("", "%s", rollout.Finding)
	case r.State == rollout.Halted && r.Rejudging:
		return underway(Halted, "The halt is being judged again.")
	case r.State == rollout.Halted && r.WaitingFor == "": // otherwise its fix waits for a window or an approval
		return needsPerson(Halted, r.Message, fix)
	case r.State == rollout.Paused && r.Settings().Paused:
		return needsPerson(Paused, r.Message, fix)
	case r.WaitingFor == rollout.ForApproval:
		return needsPerson(ApprovalNeeded, r.Message, fix)
	case r.Stuck:
		return needsPerson(Stuck, r.Message, fix)
	default:
		return underway(string(r.WaitingFor), "%s", r.Message)
	}
}

// Rollout is one reading of a rollout that is waited for.
type Rollout struct {
	Policy
	// Awaited is the revision that is waited for. It is zero until the edit at the start of the wait is live.
	Awaited int64
	// Waiting holds the policy's records that are Waiting, and Movements each policy's Movement.
	// They are read only if NeedsRecords says so.
	Waiting   []enroll.Record
	Movements map[string]Verdict
	// MostUnreached is how many clusters it may leave out. A project or folder that could not be read counts as one.
	MostUnreached int
}

// WithAwaited returns the reading with the live revision as the awaited one, if that is now known.
func (r Rollout) WithAwaited() Rollout {
	if r.Awaited == 0 && !r.EditPending && r.Status.Valid {
		r.Awaited = r.Status.LiveRevision
	}
	return r
}

// NeedsRecords reports whether the verdict may depend on clusters that ask for no place: the rollout has closed, or counts some as delayed.
func (r Rollout) NeedsRecords() bool {
	return !r.EditPending && (!r.Status.Rollout.Underway() || r.Status.Rollout.Delayed > 0)
}

// OfRollout judges the rollout of the awaited revision.
func OfRollout(r Rollout) Verdict {
	status := r.Status
	switch {
	case r.Awaited == 0 && !r.EditPending && !status.Valid:
		return needsPerson(string(enroll.PolicyInvalid), "The latest edit is invalid, and has not gone live. "+issues(status.Errors), "Correct it, and push again. enroller policy validate checks it first.")
	case r.Awaited != 0 && status.LiveRevision != r.Awaited:
		message := fmt.Sprintf("Revision %d has replaced revision %d, whose rollout was not seen to end.", status.LiveRevision, r.Awaited)
		return needsPerson(Superseded, message, "If that revision has your change, run this again to follow it.")
	}
	own := Movement(r.Policy)
	behind, isBehind := behindStoppedRollout(r)
	switch {
	case own.Outcome == NeedsPerson:
		return own
	case isBehind:
		return behind
	case own.Outcome == Underway:
		return own
	default:
		return ofClosed(r)
	}
}

// behindStoppedRollout finds a cluster on which a feature waits for its turn, behind one whose rollout needs a person.
// The awaited policy's status cannot show that, since the feature has asked for no place yet.
func behindStoppedRollout(r Rollout) (Verdict, bool) {
	for _, record := range r.Waiting {
		if record.Reason != enroll.FeatureOrder || record.AtRest() {
			continue
		}
		if v := OfRecord(record, Goal{}, r.Movements); v.Outcome == NeedsPerson {
			return needsPerson(Stuck, sentences("On "+record.Cluster+" a feature waits for another", v.Message), v.Fix), true
		}
	}
	return Verdict{}, false
}

// ofClosed judges a rollout in which nothing waits for a place or is watched.
func ofClosed(r Rollout) Verdict {
	closed := r.Status.Rollout
	// A feature that waits for its turn asks for no place yet, so its rollout can close without it. NotReached counts
	// an existing cluster that is stuck so, but not a new one, and only once its report has been taken in.
	stuck := 0
	for _, record := range r.Waiting {
		switch {
		case record.Reason != enroll.FeatureOrder:
		case record.AtRest():
			stuck++
		default:
			return underway(string(enroll.FeatureOrder), "%s: %s", record.Cluster, record.Message)
		}
	}
	message := closed.Message
	switch {
	case stuck > 0 && closed.NotReached+closed.Unreadable == 0:
		message = fmt.Sprintf("On %d of its clusters a feature waits for another that is not becoming healthy.", stuck)
	case stuck > 0:
		message = sentences(message, fmt.Sprintf("On %d of its clusters a feature waits for another that is not becoming healthy", stuck))
	case r.Status.Mode == policy.DryRun:
		message = fmt.Sprintf("Revision %d is live as a dry run, so it writes nothing.", r.Status.LiveRevision)
	}
	if len(closed.Failures) > 0 {
		message = sentences(message, fmt.Sprintf("%d failed, within maxFailures", len(closed.Failures)))
	}
	isProven := slices.ContainsFunc(closed.Trusted, func(m store.Milestone) bool { return m.Revision == r.Status.LiveRevision })
	if closed.LiveFailed && !isProven {
		return needsPerson(Failed, sentences(message, "New clusters are not given this revision"), "enroller rollout status "+shell.Quote(r.ID)+" has each failure. Correct the policy, or roll it back.")
	}
	leftOut := max(closed.NotReached-closed.Delayed, stuck) + closed.Unreadable
	switch {
	case r.Status.Mode == policy.DryRun:
	case leftOut > r.MostUnreached:
		return needsPerson(NotReached, message, "enroller status --policy "+shell.Quote(r.ID)+" has each cluster's fix. To go on without them, pass --max-unreached.")
	case closed.Delayed > 0:
		return underway(NotReached, "%s", message)
	}
	return Verdict{Outcome: Reached, Message: message}
}

func issues(all []policy.Issue) string {
	const mostNamed = 3
	var parts []string
	for _, issue := range all[:min(len(all), mostNamed)] {
		parts = append(parts, issue.Field+": "+issue.Message)
	}
	if more := len(all) - mostNamed; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return sentences(strings.Join(parts, "; "))
}
