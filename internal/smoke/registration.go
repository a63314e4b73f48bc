package smoke

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/fleet-enroller/enroller/enroll"
)

// smokeLabel stands in for the function's own label, so that a deployment does not take the membership for its own.
const smokeLabel = "fleet-enroller-smoke"

// create starts a registration, and puts the membership on the cleanup's list if it may come to exist.
func (t *Test) create(ctx context.Context, name enroll.MembershipName, requestID string) (enroll.Operation, error) {
	op, err := t.start(ctx, enroll.Step{
		Action: enroll.Register, Resource: name.String(), Membership: name,
		Cluster: t.Cluster, Issuer: t.issuer, Labels: map[string]string{smokeLabel: "true"},
	}, requestID)
	mayHaveArrived := err == nil || isKind(err, enroll.Transient)
	listed := slices.ContainsFunc(t.attempts, func(a attempt) bool { return a.name == name })
	if mayHaveArrived && !listed {
		t.attempts = append(t.attempts, attempt{name: name, unanswered: err != nil})
	}
	return op, err
}

func (t *Test) register(ctx context.Context) error {
	requestID := uuid.NewString()
	first, err := t.create(ctx, t.member, requestID)
	if err == nil {
		err = t.succeed(ctx, first)
	}
	if err != nil {
		return fmt.Errorf("register the cluster: %w", err)
	}
	switch again, err := t.create(ctx, t.member, requestID); {
	case err == nil && again.Name == first.Name:
		t.note(replay.alone(), Holds, "The same operation came back.")
	case err == nil:
		if err := t.succeed(ctx, again); ctx.Err() == nil {
			t.judge(replay.alone(), err == nil, "Another operation came back; its error: %v.", err)
		}
	case isKind(err, enroll.Exists), isKind(err, enroll.Busy):
		t.note(replay.alone(), Differs, "The repeat was refused: %v", err)
	default:
		t.note(replay.alone(), NotChecked, "The repeat failed: %v", err)
	}
	return nil
}

// tryReads checks that the function's field masks leave in what it goes by.
func (t *Test) tryReads(ctx context.Context) error {
	isAsSent := func(m *enroll.Membership) bool {
		return m != nil && m.Link.Name == t.Cluster.Name && m.Issuer == t.issuer && m.Labels[smokeLabel] != "" && m.UniqueID != "" && m.State == "READY"
	}
	var got, listed *enroll.Membership
	waited, shown, err := t.until(ctx, lateLimit, func() (bool, error) {
		roster, err := t.Cloud.Roster(ctx, t.Fleet, true)
		if !roster.Covers(t.member.Location) {
			return false, err
		}
		listed = roster.Get(t.member)
		got, err = t.Cloud.Membership(ctx, t.member)
		return isAsSent(got) && isAsSent(listed), err
	})
	switch {
	case err != nil:
		return fmt.Errorf("read the membership: %w", err)
	case shown:
		t.note(readsMembership.alone(), Holds, "Its link, issuer, label and state showed after %s, alone and in the list.", waited)
	default:
		t.note(readsMembership.alone(), Differs, "After %s it reads as %+v, and in the list as %+v.", waited, got, listed)
	}
	return nil
}

func (t *Test) tryMasks(ctx context.Context) error {
	const dotted = "name,state.code"
	fields, err := t.Cloud.MembershipFields(ctx, t.member, dotted)
	if err != nil {
		return fmt.Errorf("read the membership with the mask %s: %w", dotted, err)
	}
	names := slices.Sorted(maps.Keys(fields))
	t.judge(partialResponse.alone(), slices.Equal(names, []string{"name", "state"}), "Asked for %s, and got %s.", dotted, strings.Join(names, ", "))

	var findings []string
	for _, mask := range []string{"name,state/code", "name,state(code)"} {
		switch fields, err := t.Cloud.MembershipFields(ctx, t.member, mask); {
		case isKind(err, enroll.Rejected):
			findings = append(findings, mask+" is refused.")
		case err != nil:
			return fmt.Errorf("read the membership with the mask %s: %w", mask, err)
		default:
			findings = append(findings, mask+" gives "+strings.Join(slices.Sorted(maps.Keys(fields)), ", ")+".")
		}
	}
	t.note(otherMaskForms.alone(), Observed, "%s", strings.Join(findings, " "))
	return nil
}

func (t *Test) tryClusterFleet(ctx context.Context) error {
	var shown enroll.MembershipName
	waited, filled, err := t.until(ctx, lateLimit, func() (bool, error) {
		cluster, err := t.Cloud.Cluster(ctx, t.Cluster)
		if cluster == nil {
			return false, err
		}
		shown = cluster.Membership
		// The project is left out, since Google writes it as an id or as a number.
		return shown.Location == t.member.Location && shown.ID == t.member.ID, nil
	})
	if err != nil {
		return fmt.Errorf("read the cluster: %w", err)
	}
	t.judge(fillsFleet.alone(), filled, "After %s, fleet.membership names %q.", waited, shown.ID)
	return nil
}

func (t *Test) tryTwin(ctx context.Context) error {
	op, err := t.create(ctx, t.twin, uuid.NewString())
	if isKind(err, enroll.Exists) || isKind(err, enroll.Rejected) {
		t.note(secondMember.alone(), Differs, "The request itself was refused: %v", err)
		return nil
	}
	if err == nil {
		op, err = t.finish(ctx, op)
	}
	switch {
	case err != nil:
		return fmt.Errorf("register the cluster again: %w", err)
	case op.Failure == nil:
		t.note(secondMember.alone(), Differs, "The second registration succeeded.")
	default:
		// The function finds a cluster's other membership by the name in this error.
		namesFirst := op.Failure.Kind == enroll.Exists && op.Failure.Other.ID == t.member.ID
		t.judge(secondMember.alone(), namesFirst, "Its operation failed: %s", op.Failure.Message)
	}
	return nil
}
