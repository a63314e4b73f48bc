package gcp

import (
	"context"

	hubv1 "google.golang.org/api/gkehub/v1"
	hubv2 "google.golang.org/api/gkehub/v2"

	"github.com/fleet-enroller/enroller/enroll"
)

// enableFeature creates the feature with no settings. If someone else has created it meanwhile, the
// request is refused, so their feature and its fleet default stay as they are.
func (c *Client) enableFeature(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	return fromHubV1(c.hub.Projects.Locations.Features.Create(locationName(step.Membership.Fleet, "global"), &hubv1.Feature{}).
		FeatureId(string(step.Feature)).RequestId(requestID).Fields(operationFields).Context(ctx).Do())
}

// applySpec writes one member's spec through v2, with its references to secrets replaced by their values.
func (c *Client) applySpec(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	var secretVersions []string
	spec, err := step.Spec.WithSecrets(func(ref string) (string, error) {
		secret, version, err := c.accessSecret(ctx, ref)
		secretVersions = append(secretVersions, version)
		return secret, err
	})
	if err != nil {
		return enroll.Operation{}, err
	}
	body := &hubv2.MembershipFeature{Spec: &hubv2.FeatureSpec{}}
	if err := fill(body.Spec, map[string]any{string(step.Feature): map[string]any(spec)}); err != nil {
		return enroll.Operation{}, err
	}
	op, err := fromHubV2(c.hubV2.Projects.Locations.Memberships.Features.Patch(step.Resource, body).
		UpdateMask("spec").AllowMissing(true).RequestId(requestID).Fields(operationFields).Context(ctx).Do())
	if err != nil {
		fault := Classify(err, step.Membership.Fleet)
		c.maskSecrets(ctx, fault, secretVersions)
		return op, fault
	}
	op.Secrets = secretVersions
	c.maskSecrets(ctx, op.Failure, secretVersions)
	return op, nil
}

// removeSpec deletes one member's spec for one feature.
func (c *Client) removeSpec(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	return fromHubV2(c.hubV2.Projects.Locations.Memberships.Features.Delete(step.Resource).
		RequestId(requestID).Fields(operationFields).Context(ctx).Do())
}
