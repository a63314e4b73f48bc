package sharedsync

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
)

// suspectedFor outlasts the wait before a member that has failed tries again.
const suspectedFor = 7 * time.Hour

// outcome is how a request ended.
type outcome struct {
	// accepted says that Hub started an operation for it.
	accepted bool
	// fault is nil if nothing is known to have gone wrong.
	fault *enroll.Fault
}

// verdict says what an outcome means for the request's members. Those that are not sent again get its fault.
type verdict struct {
	// judged lists the members of which the request has shown anything. They leave the groups that they were in.
	judged []string
	// worked says that they are all well.
	worked bool
	// guilty members are sent alone from now on, and each of halves by itself.
	guilty []string
	halves [][]string
	again  []string
}

// blame keeps one bad member from failing the others. When Hub does not say which it is, they are halved until it is alone.
func blame(how outcome, members []string) verdict {
	if how.fault == nil {
		return verdict{judged: members, worked: true}
	}
	named, others := partNamed(members, how.fault.Message)
	switch {
	case isAboutWholeRequest(how.fault) && len(named) == 0:
		return verdict{}
	case len(members) <= 1:
		return verdict{judged: members, guilty: members}
	case !how.accepted && how.fault.Kind == enroll.Transient:
		// It may have arrived, so each member has to read its spec before it is sent again.
		return verdict{judged: members, halves: halves(members)}
	case len(named) > 0:
		return verdict{judged: members, guilty: named, again: others}
	default:
		return verdict{judged: members, halves: halves(members), again: members}
	}
}

// isAboutWholeRequest reports whether a request would have failed in the same way with any other members.
func isAboutWholeRequest(fault *enroll.Fault) bool {
	return slices.Contains([]enroll.FaultKind{enroll.Busy, enroll.Throttled, enroll.Denied, enroll.ServiceOff, enroll.Missing}, fault.Kind)
}

// membershipInText leaves out the project, which Hub gives now by id and now by number.
var membershipInText = regexp.MustCompile(`/locations/[a-z0-9-]+/memberships/[a-z0-9-]+`)

// partNamed separates the members that a message names from the rest.
func partNamed(members []string, message string) (named, others []string) {
	mentions := membershipInText.FindAllString(message, -1)
	for _, member := range members {
		if slices.ContainsFunc(mentions, func(mention string) bool { return strings.HasSuffix(member, mention) }) {
			named = append(named, member)
		} else {
			others = append(others, member)
		}
	}
	return named, others
}

func halves(members []string) [][]string {
	middle := len(members) / 2
	return [][]string{members[:middle], members[middle:]}
}

// regrouped returns a queue's suspects after a verdict. New groups go last, so the large ones are tried first.
//
// A fault may have been everyone's, and be mended now. So when a half works, the other halves are put
// together again, and when a guilty member works, nobody is suspected any more.
func regrouped(groups []store.SuspectGroup, v verdict, now time.Time) []store.SuspectGroup {
	var next []store.SuspectGroup
	wereSuspects := false
	for _, group := range groups {
		rest := slices.DeleteFunc(slices.Clone(group.Memberships), func(member string) bool { return slices.Contains(v.judged, member) })
		wasSent := len(rest) < len(group.Memberships)
		if wasSent && group.IsGuilty && v.worked {
			return nil
		}
		wereSuspects = wereSuspects || wasSent
		group.Memberships = rest
		if len(rest) > 0 && now.Sub(group.Since) < suspectedFor {
			next = append(next, group)
		}
	}
	if wereSuspects && v.worked {
		return withHalvesJoined(next)
	}
	for _, members := range v.halves {
		next = append(next, store.SuspectGroup{Memberships: members, Since: now})
	}
	for _, member := range v.guilty {
		next = append(next, store.SuspectGroup{Memberships: []string{member}, Since: now, IsGuilty: true})
	}
	return next
}

func withHalvesJoined(groups []store.SuspectGroup) []store.SuspectGroup {
	var guilty []store.SuspectGroup
	var joined store.SuspectGroup
	for _, group := range groups {
		if group.IsGuilty {
			guilty = append(guilty, group)
			continue
		}
		joined.Memberships = append(joined.Memberships, group.Memberships...)
		joined.Since = group.Since
	}
	if len(joined.Memberships) == 0 {
		return guilty
	}
	return append([]store.SuspectGroup{joined}, guilty...)
}
