package smoke

import (
	"context"
	"errors"
	"fmt"

	"github.com/fleet-enroller/enroller/enroll"
)

// attempt is a membership that may have been created. With unanswered set, it may yet appear.
type attempt struct {
	name       enroll.MembershipName
	unanswered bool
}

func (t *Test) cleanUp(ctx context.Context) (leftovers []string) {
	// A registration that is still running would create its membership after the cleanup.
	var unsettled error
	for _, op := range t.operations {
		if _, err := t.finish(ctx, op); err != nil {
			unsettled = err
		}
	}
	for _, a := range t.attempts {
		err := t.deleteMembership(ctx, a)
		if isKind(err, enroll.Missing) {
			err = unsettled
		}
		if err != nil {
			leftovers = append(leftovers, fmt.Sprintf("%s may remain (%v). Run: gcloud container fleet memberships delete %[1]s", a.name, err))
		}
	}
	return leftovers
}

func (t *Test) deleteMembership(ctx context.Context, a attempt) error {
	if a.unanswered {
		_, _, _ = t.until(ctx, lateLimit, func() (bool, error) { // the delete below settles it either way
			m, _ := t.Cloud.Membership(ctx, a.name)
			return m != nil && m.State == "READY", nil
		})
	}
	if err := t.write(ctx, enroll.Step{Action: enroll.DeleteMembership, Resource: a.name.String(), Membership: a.name}); err != nil {
		return err
	}
	if m, err := t.Cloud.Membership(ctx, a.name); m != nil || err != nil {
		return errors.New("it was not seen to be gone after its deletion")
	}
	return nil
}
