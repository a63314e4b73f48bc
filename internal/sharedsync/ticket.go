package sharedsync

import (
	"path"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
)

const (
	// sendWithin is how long after its run a ticket may be sent. A place in a rollout is kept three minutes for that.
	sendWithin = 2 * time.Minute
	// overdueMargin allows for clocks that differ, and for a sender that has just found a ticket in time.
	overdueMargin = 30 * time.Second
	// keptFor is how long a ticket stays for its member to read. Firestore's TTL policy then deletes it.
	keptFor = 24 * time.Hour
	// sharedAPI marks an operation that stands for a ticket. Records store it.
	sharedAPI = "shared"
)

// A ticket waits, is sent, and ends. It goes back to waiting when another member made its request fail.
type ticket = store.Doc[store.SyncTicket]

func hasEnded(t store.SyncTicket) bool { return t.Queue == "" }

func isWaiting(t store.SyncTicket) bool { return !hasEnded(t) && !t.Sent }

func isInRequest(t store.SyncTicket) bool { return !hasEnded(t) && t.Sent }

func isOverdue(t store.SyncTicket, now time.Time) bool {
	return isWaiting(t) && now.Sub(t.QueuedAt) > sendWithin
}

func sending(t ticket) store.TicketChange {
	next := t.Value
	next.Sent = true
	return store.TicketChange{Old: t, New: next}
}

func accepted(t ticket, operation string) store.TicketChange {
	next := t.Value
	next.Operation = operation
	next.OperationID = path.Base(operation)
	return store.TicketChange{Old: t, New: next}
}

func waitingAgain(t ticket) store.TicketChange {
	next := t.Value
	next.Sent = false
	return store.TicketChange{Old: t, New: next}
}

// ended gives a ticket its result. With no fault, the member's read-back says what came of it.
func ended(t ticket, fault *enroll.Fault) store.TicketChange {
	next := t.Value
	next.Queue = ""
	if fault != nil {
		next.Failure = &store.SyncFailure{
			Kind:       int(fault.Kind),
			Message:    fault.Message,
			Project:    fault.Project,
			Service:    fault.Service,
			Permission: fault.Permission,
			Field:      fault.Field,
			RetryAfter: fault.RetryAfter,
		}
	}
	return store.TicketChange{Old: t, New: next}
}

// leftOut is the result of a ticket that is in no request. Its member plans again within seconds.
func leftOut(why string) *enroll.Fault {
	return &enroll.Fault{Kind: enroll.Busy, Message: "it was not sent, because " + why}
}

// operationOf shows a ticket to its member's run.
func operationOf(id string, t store.SyncTicket) enroll.Operation {
	op := enroll.Operation{API: sharedAPI, Ticket: id, Name: t.Operation, Done: hasEnded(t)}
	if f := t.Failure; f != nil {
		op.Failure = &enroll.Fault{
			Kind:       enroll.FaultKind(f.Kind),
			Message:    f.Message,
			Project:    f.Project,
			Service:    f.Service,
			Permission: f.Permission,
			Field:      f.Field,
			RetryAfter: f.RetryAfter,
		}
	}
	return op
}
