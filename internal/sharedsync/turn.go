package sharedsync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
)

const (
	// claimTime is how long a queue is left to a worker after its latest save. It outlasts a wait for the rate limit
	// and one call. Every save is conditional and comes before a request, so a worker that is overtaken starts no other.
	claimTime = time.Minute
	// turnTime is how long a turn goes on sending when requests end at once. The run that takes it has work of its own.
	turnTime = 5 * time.Second
	// mostRequests bounds a turn where time stands still.
	mostRequests = 8
	// gatherFor is how long members whose tickets were overdue are given to plan again. Otherwise the first of them
	// would go alone, and the others be overdue again when its operation ends.
	gatherFor = 40 * time.Second
	// pollPause keeps an instance's many waiting runs from each reading the one operation.
	pollPause = 900 * time.Millisecond
	// followFor is how long an operation may keep a queue. Then the members' read-back decides, and
	// should it still be running, Hub refuses the next request.
	followFor = time.Hour
)

// turn is one worker's hold on a queue.
type turn struct {
	*Writer
	name queueName
	// stored is the queue as the store last had it, and queue as it is to be saved next.
	stored store.Doc[store.SyncQueue]
	queue  store.SyncQueue
	// tickets are those without a result, as the store last had them.
	tickets []ticket
}

// takeTurn ends the queue's last request and sends the next. It does nothing while that request is running, or
// another worker has the queue. After an error, its claim is left to run out.
func (w *Writer) takeTurn(ctx context.Context, name queueName) error {
	stored, err := w.Store.SyncQueue(ctx, name.id())
	if err != nil {
		return err
	}
	if now := w.Clock.Now(); now.Before(stored.Value.ClaimedUntil) || now.Before(stored.Value.NotBefore) {
		return nil
	}
	t := &turn{Writer: w, name: name, stored: stored, queue: stored.Value}
	if t.queue.Operation != "" && !t.mayPoll() {
		return nil
	}
	last, isOver, err := t.lastOutcome(ctx)
	if err != nil || !isOver {
		return err
	}
	if err := t.save(ctx, nil); err != nil {
		return err
	}
	t.tickets, err = w.Store.SyncTickets(ctx, name.id())
	if err != nil {
		return err
	}
	if !t.queue.SentAt.IsZero() {
		if err := t.endRequest(ctx, last); err != nil {
			return err
		}
	}
	if err := t.sendWaiting(ctx); err != nil {
		return err
	}
	t.queue.ClaimedUntil = time.Time{}
	_, _, err = w.Store.SaveSyncQueue(ctx, t.stored, t.queue, nil)
	return err
}

// lastOutcome says whether the queue's latest request is over, and how it went.
func (t *turn) lastOutcome(ctx context.Context) (last outcome, isOver bool, err error) {
	switch {
	case t.queue.SentAt.IsZero():
		return outcome{}, true, nil
	case t.queue.Operation == "":
		fault := &enroll.Fault{Kind: enroll.Transient, Message: "no answer: the worker that was sending the request has stopped"}
		return outcome{fault: fault}, true, nil
	}
	op, err := t.Hub.PollSync(ctx, t.queue.Operation)
	age := t.Clock.Now().Sub(t.queue.SentAt)
	if err == nil {
		return outcome{accepted: true, fault: op.Failure}, op.Done || age > followFor, nil
	}
	if faultOf(err).Kind == enroll.Missing || age > followFor {
		return outcome{accepted: true}, true, nil
	}
	return outcome{}, false, err
}

func (t *turn) mayPoll() bool {
	now := t.Clock.Now()
	if last, polled := t.polledAt.Load(t.name.id()); polled && now.Sub(last.(time.Time)) < pollPause {
		return false
	}
	t.polledAt.Store(t.name.id(), now)
	return true
}

// sendWaiting sends requests until one is running, no ticket waits, or the turn is over.
func (t *turn) sendWaiting(ctx context.Context) error {
	began := t.Clock.Now()
	for range mostRequests {
		if mostAreOverdue(t.where(isWaiting), t.Clock.Now()) {
			t.queue.NotBefore = t.Clock.Now().Add(gatherFor)
			return t.dropOverdue(ctx)
		}
		if err := t.dropOutdated(ctx); err != nil {
			return err
		}
		next, areSuspects := nextRequest(t.where(isWaiting), t.queue)
		if len(next) == 0 {
			return nil
		}
		t.queue.SentSuspects = areSuspects
		if err := t.send(ctx, next); err != nil {
			return err
		}
		if t.queue.Operation != "" || t.Clock.Now().Sub(began) > turnTime {
			return nil
		}
	}
	return nil
}

// send makes one request. It is in the store before it goes out, so that a crash leaves no ticket both sent and waiting.
func (t *turn) send(ctx context.Context, tickets []ticket) error {
	members, err := membersOf(tickets)
	if err != nil {
		return err
	}
	t.queue.SentAt = t.Clock.Now()
	if err := t.save(ctx, changeEach(tickets, sending)); err != nil {
		return err
	}
	op, err := t.Hub.SyncMembers(ctx, t.name.feature, members, requestID(tickets))
	if err != nil {
		return t.endRequest(ctx, outcome{fault: faultOf(err)})
	}
	t.Log.InfoContext(ctx, "sync members to the fleet default", "queue", t.name.id(), "members", len(members), "operation", op.Name)
	t.queue.Operation = op.Name
	var changes []store.TicketChange
	if len(members) == 1 {
		// No other member can make it go again, so its record may name the operation at once.
		changes = changeEach(t.where(isInRequest), func(one ticket) store.TicketChange { return accepted(one, op.Name) })
	}
	if err := t.save(ctx, changes); err != nil || !op.Done {
		return err
	}
	return t.endRequest(ctx, outcome{accepted: true, fault: op.Failure})
}

// endRequest gives the tickets of the queue's request their result, or has them wait again.
func (t *turn) endRequest(ctx context.Context, how outcome) error {
	sent := t.where(isInRequest)
	v := blame(how, membershipsOf(sent))
	t.queue.Suspects = regrouped(t.queue.Suspects, v, t.Clock.Now())
	operation := t.queue.Operation
	t.queue.SentAt = time.Time{}
	t.queue.Operation = ""
	t.queue.LastFailure = ""
	if how.fault != nil {
		t.queue.LastFailure = fmt.Sprintf("%.300s", how.fault.Message)
	}
	return t.save(ctx, changeEach(sent, func(one ticket) store.TicketChange {
		if slices.Contains(v.again, one.Value.Membership) {
			return waitingAgain(one)
		}
		change := ended(one, how.fault)
		change.New.Operation = operation
		return change
	}))
}

// save stores the queue with some changes to tickets, and takes or renews the claim.
func (t *turn) save(ctx context.Context, changes []store.TicketChange) error {
	t.queue.ClaimedUntil = t.Clock.Now().Add(claimTime)
	stored, changed, err := t.Store.SaveSyncQueue(ctx, t.stored, t.queue, changes)
	if err != nil {
		return err
	}
	t.stored = stored
	byID := map[string]ticket{}
	for _, one := range changed {
		byID[one.ID] = one
	}
	for i, one := range t.tickets {
		if latest, isChanged := byID[one.ID]; isChanged {
			t.tickets[i] = latest
		}
	}
	return nil
}

func (t *turn) where(fits func(store.SyncTicket) bool) []ticket {
	return slices.DeleteFunc(slices.Clone(t.tickets), func(one ticket) bool { return !fits(one.Value) })
}

func changeEach(tickets []ticket, change func(ticket) store.TicketChange) []store.TicketChange {
	changes := make([]store.TicketChange, len(tickets))
	for i, one := range tickets {
		changes[i] = change(one)
	}
	return changes
}

// faultOf takes an error that nobody classified for one that may pass.
func faultOf(err error) *enroll.Fault {
	if fault, ok := errors.AsType[*enroll.Fault](err); ok {
		return fault
	}
	return &enroll.Fault{Kind: enroll.Transient, Message: err.Error()}
}
