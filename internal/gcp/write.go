package gcp

import (
	"context"
	"fmt"
	"strings"

	hubv1 "google.golang.org/api/gkehub/v1"
	hubv2 "google.golang.org/api/gkehub/v2"
	"google.golang.org/grpc/codes"

	"github.com/fleet-enroller/enroller/enroll"
)

const (
	apiHubV1 = "gkehub/v1"
	apiHubV2 = "gkehub/v2"
	apiGKE   = "container/v1"
)

// Start sends one step's request.
func (c *Client) Start(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	send, known := map[enroll.Action]func(context.Context, enroll.Step, string) (enroll.Operation, error){
		enroll.Register:         c.register,
		enroll.AddIssuer:        c.addIssuer,
		enroll.DeleteMembership: c.deleteMembership,
		enroll.EnableFeature:    c.enableFeature,
		enroll.SyncToDefault:    c.syncToDefault,
		enroll.ApplySpec:        c.applySpec,
		enroll.UpdateContainerd: c.updateContainerd,
		enroll.Bind:             c.bind,
		enroll.Unbind:           c.unbind,
	}[step.Action]
	if !known {
		return enroll.Operation{}, fmt.Errorf("no request for action %q", step.Action)
	}
	start := func() (enroll.Operation, error) {
		return call(ctx, c, projectOf(step.Resource), func() (enroll.Operation, error) { return send(ctx, step, requestID) })
	}
	if step.Action == enroll.SyncToDefault {
		return c.turns.take(ctx, featureName(step.Membership.Fleet, step.Feature), start)
	}
	return start()
}

// Poll reads an operation, through the API that started it.
func (c *Client) Poll(ctx context.Context, op enroll.Operation) (enroll.Operation, error) {
	return call(ctx, c, projectOf(op.Name), func() (enroll.Operation, error) {
		switch op.API {
		case apiCreateMembership:
			return created(ctx, c.members.CreateMembershipOperation(op.Name)).state(true)
		case apiUpdateMembership:
			return updated(ctx, c.members.UpdateMembershipOperation(op.Name)).state(true)
		case apiDeleteMembership:
			return deleted(ctx, c.members.DeleteMembershipOperation(op.Name)).state(true)
		case apiGKE:
			return c.pollCluster(ctx, op)
		case apiHubV2:
			now, err := fromV2(c.hubV2.Projects.Locations.Operations.Get(op.Name).Fields("name,done,error").Context(ctx).Do())
			c.mask(ctx, now.Failure, op.Secrets)
			return now, err
		}
		now, err := fromV1(c.hub.Projects.Locations.Operations.Get(op.Name).Fields("name,done,error").Context(ctx).Do())
		if now.Done {
			c.turns.end(op.Name)
		}
		return now, err
	})
}

func projectOf(resource string) string {
	project, _, _ := strings.Cut(strings.TrimPrefix(resource, "projects/"), "/")
	return project
}

func fromV1(from *hubv1.Operation, err error) (enroll.Operation, error) {
	if err != nil {
		return enroll.Operation{}, err
	}
	op := enroll.Operation{Name: from.Name, API: apiHubV1, Done: from.Done}
	if from.Error != nil {
		op.Failure = classify(codes.Code(from.Error.Code), from.Error.Message, projectOf(from.Name))
	}
	return op, nil
}

func fromV2(from *hubv2.Operation, err error) (enroll.Operation, error) {
	if err != nil {
		return enroll.Operation{}, err
	}
	op := enroll.Operation{Name: from.Name, API: apiHubV2, Done: from.Done}
	if from.Error != nil {
		op.Failure = classify(codes.Code(from.Error.Code), from.Error.Message, projectOf(from.Name))
	}
	return op, nil
}

// enableFeature creates the feature empty. If someone else got there first, theirs stands, default and all.
func (c *Client) enableFeature(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	return fromV1(c.hub.Projects.Locations.Features.Create("projects/"+step.Membership.Fleet+"/locations/global", &hubv1.Feature{}).
		FeatureId(string(step.Feature)).RequestId(requestID).Fields("name,done,error").Context(ctx).Do())
}

// syncToDefault has Hub copy the default to one member. Only v1 can, and it merges entries by key.
// The operation's result would be the whole feature, with every member, so it is not asked for.
func (c *Client) syncToDefault(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	body := &hubv1.Feature{MembershipSpecs: map[string]hubv1.MembershipFeatureSpec{
		step.Membership.String(): {Origin: &hubv1.Origin{Type: "FLEET"}},
	}}
	return fromV1(c.hub.Projects.Locations.Features.Patch(featureName(step.Membership.Fleet, step.Feature), body).
		UpdateMask("membershipSpecs").RequestId(requestID).Fields("name,done,error").Context(ctx).Do())
}

func (c *Client) applySpec(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	var versions []string
	spec, err := step.Spec.WithSecrets(func(ref string) (string, error) {
		secret, version, err := c.secret(ctx, ref)
		versions = append(versions, version)
		return secret, err
	})
	if err != nil {
		return enroll.Operation{}, err
	}
	body := &hubv2.MembershipFeature{Spec: &hubv2.FeatureSpec{}}
	if err := fill(body.Spec, map[string]any{string(step.Feature): map[string]any(spec)}); err != nil {
		return enroll.Operation{}, err
	}
	op, err := fromV2(c.hubV2.Projects.Locations.Memberships.Features.Patch(step.Resource, body).
		UpdateMask("spec").AllowMissing(true).RequestId(requestID).Fields("name,done,error").Context(ctx).Do())
	if err != nil {
		fault := Classify(err, step.Membership.Fleet)
		c.mask(ctx, fault, versions)
		return op, fault
	}
	op.Secrets = versions
	c.mask(ctx, op.Failure, versions)
	return op, nil
}
