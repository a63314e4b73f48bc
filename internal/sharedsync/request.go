package sharedsync

import (
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
)

// nextRequest chooses among the waiting tickets. All that are not suspected go together, however many, so a
// new cluster is never behind a backfill. They take turns with the groups of suspects.
func nextRequest(waiting []ticket, queue store.SyncQueue) (next []ticket, areSuspects bool) {
	groupOf := map[string]int{}
	for i, group := range queue.Suspects {
		for _, membership := range group.Memberships {
			groupOf[membership] = i
		}
	}
	var unsuspected []ticket
	groups := make([][]ticket, len(queue.Suspects))
	for _, one := range waiting {
		if i, isSuspect := groupOf[one.Value.Membership]; isSuspect {
			groups[i] = append(groups[i], one)
		} else {
			unsuspected = append(unsuspected, one)
		}
	}
	first := slices.IndexFunc(groups, func(group []ticket) bool { return len(group) > 0 })
	suspectsHaveTheTurn := !queue.SentSuspects || len(unsuspected) == 0
	if first >= 0 && suspectsHaveTheTurn {
		return groups[first], true
	}
	return unsuspected, false
}

// mostAreOverdue reports whether a request would now leave out more members than it had.
func mostAreOverdue(waiting []ticket, now time.Time) bool {
	// A member that has planned again has two tickets.
	inTime := slices.DeleteFunc(slices.Clone(waiting), func(one ticket) bool { return isOverdue(one.Value, now) })
	ready := len(membershipsOf(inTime))
	missing := len(membershipsOf(waiting)) - ready
	return missing > 1 && missing > ready
}

// requestID is a lone member's own, so that Hub does its repeat after a lost reply only once. Several members
// are not sent together again after that. What keeps them from a second write is that each reads its spec first.
func requestID(tickets []ticket) string {
	ids := make([]string, len(tickets))
	for i, one := range tickets {
		ids[i] = one.ID
	}
	if len(ids) == 1 {
		return ids[0]
	}
	slices.Sort(ids)
	return uuid.NewSHA1(uuid.Nil, []byte(strings.Join(ids, " "))).String()
}

// membershipsOf returns the tickets' memberships in order, each once.
func membershipsOf(tickets []ticket) []string {
	names := make([]string, len(tickets))
	for i, one := range tickets {
		names[i] = one.Value.Membership
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func membersOf(tickets []ticket) ([]enroll.MembershipName, error) {
	var members []enroll.MembershipName
	for _, text := range membershipsOf(tickets) {
		member, err := enroll.ParseMembership(text)
		if err != nil {
			return nil, err
		}
		members = append(members, member)
	}
	return members, nil
}
