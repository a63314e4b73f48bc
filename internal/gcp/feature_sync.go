package gcp

import (
	"context"
	"errors"

	hubv1 "google.golang.org/api/gkehub/v1"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

// SyncMembers has Hub copy a feature's fleet default to some members of one fleet, in one request.
func (c *Client) SyncMembers(ctx context.Context, f feature.Name, members []enroll.MembershipName, requestID string) (enroll.Operation, error) {
	if len(members) == 0 {
		return enroll.Operation{}, errors.New("a sync needs a member: Hub would take an empty list to remove every member's spec")
	}
	return call(ctx, c, members[0].Fleet, func() (enroll.Operation, error) { return c.patchOrigins(ctx, f, members, requestID) })
}

// syncToDefault is for a caller without a queue, such as the smoke test.
func (c *Client) syncToDefault(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	return c.patchOrigins(ctx, step.Feature, []enroll.MembershipName{step.Membership}, requestID)
}

// patchOrigins goes through v1, since only that can copy a default. Hub merges membershipSpecs by key, so other
// members are not touched. An empty entry would delete the member's spec, so each has the origin.
func (c *Client) patchOrigins(ctx context.Context, f feature.Name, members []enroll.MembershipName, requestID string) (enroll.Operation, error) {
	body := &hubv1.Feature{MembershipSpecs: map[string]hubv1.MembershipFeatureSpec{}}
	for _, member := range members {
		body.MembershipSpecs[member.String()] = hubv1.MembershipFeatureSpec{Origin: &hubv1.Origin{Type: "FLEET"}}
	}
	return fromHubV1(c.hub.Projects.Locations.Features.Patch(featureName(members[0].Fleet, f), body).
		UpdateMask("membershipSpecs").RequestId(requestID).Fields(operationFields).Context(ctx).Do())
}

// PollSync reads the operation that SyncMembers started.
func (c *Client) PollSync(ctx context.Context, operation string) (enroll.Operation, error) {
	return c.Poll(ctx, enroll.Operation{Name: operation, API: apiHubV1})
}

// FeatureSpecs reads a feature's fleet default and its members' specs afresh, without their states.
func (c *Client) FeatureSpecs(ctx context.Context, fleet string, f feature.Name) (feature.Spec, func(enroll.MembershipName) (feature.Spec, error), error) {
	ctx, response := onlyRawResponse(ctx)
	_, err := call(ctx, c, fleet, func() (*hubv1.Feature, error) {
		return c.hub.Projects.Locations.Features.Get(featureName(fleet, f)).ReturnPartialSuccess(true).
			Fields("fleetDefaultMemberConfig,membershipSpecs,unreachable").Context(ctx).Do()
	})
	if err != nil {
		return nil, nil, err
	}
	var raw rawFeature
	if err := response.decode(&raw); err != nil {
		return nil, nil, err
	}
	def := feature.Lookup(string(f))
	members, err := raw.toMembers(def, fleet)
	specOf := func(name enroll.MembershipName) (feature.Spec, error) {
		member, err := members.get(name)
		return member.Spec, err
	}
	return raw.toFleetFeature(def).Default, specOf, err
}
