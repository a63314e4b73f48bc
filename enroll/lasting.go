package enroll

import "time"

// No error is Retrying for ever. One that lasts is Blocked, so that a person hears of it.
const (
	// lastingAfter is how long an error may go on that gives no sign of passing.
	lastingAfter = time.Hour
	// passingLastsAfter is longer, since an outage or a cluster's own upgrade can take hours and needs nobody.
	passingLastsAfter = 6 * time.Hour
)

// lasting returns a problem as it stands once it has gone on for so long. fault is nil for a panic.
func lasting(trouble *problem, fault *Fault, lasted time.Duration) *problem {
	limit := lastingAfter
	if fault != nil && fault.Passing() {
		limit = passingLastsAfter
	}
	if trouble.State != Retrying || lasted < limit {
		return trouble
	}
	blocked := newProblem(LastingError, "This has gone on for over %.0fh. %s", limit.Hours(), trouble.Message)
	blocked.RetryAt = trouble.RetryAt
	if fault == nil {
		return blocked.withFix("%s", trouble.Fix)
	}
	return blocked.withFix("%s It is still being tried, and a re-trigger tries it at once.", adviceOn(fault))
}

// troubleBegan returns from when to count a read that fails now. If a write has been failing for long
// already, the read is more of the same, and does not make the cluster Retrying again.
func (l ledger) troubleBegan(now time.Time) time.Time {
	began := now
	for _, a := range l.Attempts {
		if a.Problem != nil && a.Problem.Reason == LastingError && a.FailingSince.Before(began) {
			began = a.FailingSince
		}
	}
	return began
}

func adviceOn(fault *Fault) string {
	switch fault.Kind {
	case Exists:
		return "Google says that this exists, and no read shows it. Look for a membership of the cluster in other fleets and locations, and delete it if it is not in use; or set another fleet.membershipId."
	case Missing:
		return "Google says that something is missing which reads still show. Check the resource that the message names."
	case Busy:
		return "Look for an operation that does not end, or a tool that keeps writing: gcloud container operations list, or gcloud container fleet operations list."
	case Throttled:
		return "Raise the API's request quota in project " + fault.Project + ", or lower ENROLLER_RATE_LIMIT."
	default:
		return "If the message is about credentials, check that the function's service account exists and is enabled. Otherwise check Google Cloud's service health, and if that shows no incident, give Google's support this message."
	}
}
