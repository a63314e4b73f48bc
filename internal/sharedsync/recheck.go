package sharedsync

import (
	"context"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/store"
)

// freshFor is how long what a run has read is taken to hold. Hub has no etag, so for a ticket that has
// waited longer, what its write rests on is read again just before the request.
const freshFor = 10 * time.Second

var waitedTooLong = notSent("Hub was busy with other members for two minutes")

// present is how things stand now, to be compared with what a ticket was planned on.
type present struct {
	now   time.Time
	rules string
	// wasReread says that the rest is known.
	wasReread    bool
	holds        map[string]enroll.Hold
	fleetDefault string
	// specOf digests a membership's spec.
	specOf func(membership string) (string, error)
}

// whyOutdated says why a waiting ticket may not be sent. It is nil if it may.
func whyOutdated(t store.SyncTicket, p present) *enroll.Fault {
	switch {
	case isOverdue(t, p.now):
		return waitedTooLong
	case t.Rules != p.rules:
		return notSent("a policy or a setting changed while it waited")
	case !p.wasReread:
		return nil
	case p.now.Before(p.holds[t.Record].Until):
		return notSent("the cluster was put on hold while it waited")
	case t.Default != p.fleetDefault:
		return notSent("the fleet default changed while it waited")
	}
	spec, err := p.specOf(t.Membership)
	switch {
	case err != nil:
		return notSent("the member's spec could not be read again: " + err.Error())
	case spec != t.Spec:
		return notSent("the member's spec changed while it waited")
	default:
		return nil
	}
}

// dropOutdated ends the waiting tickets that may no longer be sent.
func (t *turn) dropOutdated(ctx context.Context) error {
	waiting := t.where(isWaiting)
	if len(waiting) == 0 {
		return nil
	}
	p, err := t.readPresent(ctx, waiting)
	if err != nil {
		// The members are told, so that an error which lasts reaches their records.
		unread := notSent("what it rests on could not be read again: " + err.Error())
		unread.RetryAfter = faultOf(err).RetryAfter
		return t.save(ctx, changeEach(waiting, func(one ticket) store.TicketChange { return ended(one, unread) }))
	}
	var changes []store.TicketChange
	for _, one := range waiting {
		if why := whyOutdated(one.Value, p); why != nil {
			changes = append(changes, ended(one, why))
		}
	}
	if len(changes) == 0 {
		return nil
	}
	return t.save(ctx, changes)
}

func (t *turn) readPresent(ctx context.Context, waiting []ticket) (p present, err error) {
	p.rules, err = t.Rules(ctx)
	p.now = t.Clock.Now()
	p.wasReread = slices.ContainsFunc(waiting, func(one ticket) bool { return p.now.Sub(one.Value.QueuedAt) > freshFor })
	if err != nil || !p.wasReread {
		return p, err
	}
	p.holds, err = t.Store.Holds(ctx)
	if err != nil {
		return p, err
	}
	fleetDefault, specOf, err := t.Hub.FeatureSpecs(ctx, t.name.fleet, t.name.feature)
	def := feature.Lookup(string(t.name.feature))
	p.now = t.Clock.Now()
	p.fleetDefault = def.DigestInV1(fleetDefault)
	p.specOf = func(membership string) (string, error) {
		name, err := enroll.ParseMembership(membership)
		if err != nil {
			return "", err
		}
		spec, err := specOf(name)
		return def.DigestInV1(spec), err
	}
	return p, err
}
