package gcp

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	hubv1 "google.golang.org/api/gkehub/v1"
	hubv2 "google.golang.org/api/gkehub/v2"
	secretmanager "google.golang.org/api/secretmanager/v1"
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
	}[step.Action]
	if !known {
		return enroll.Operation{}, fmt.Errorf("no request for action %q", step.Action)
	}
	return call(ctx, c, projectOf(step.Resource), func() (enroll.Operation, error) { return send(ctx, step, requestID) })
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
			return fromV2(c.hubV2.Projects.Locations.Operations.Get(op.Name).Fields("name,done,error").Context(ctx).Do())
		}
		return fromV1(c.hub.Projects.Locations.Operations.Get(op.Name).Fields("name,done,error").Context(ctx).Do())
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
		UpdateMask("membership_specs").RequestId(requestID).Fields("name,done,error").Context(ctx).Do())
}

func (c *Client) applySpec(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	var secrets []string
	spec, err := step.Spec.WithSecrets(func(ref string) (string, error) {
		secret, err := c.secret(ctx, ref)
		secrets = append(secrets, secret, "***")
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
		fault.Message = strings.NewReplacer(secrets...).Replace(fault.Message)
		return op, fault
	}
	return op, nil
}

func (c *Client) secret(ctx context.Context, ref string) (string, error) {
	service, err := c.secrets()
	if err != nil {
		return "", err
	}
	version, err := call(ctx, c, projectOf(ref), func() (*secretmanager.AccessSecretVersionResponse, error) {
		return service.Projects.Secrets.Versions.Access(ref).Context(ctx).Do()
	})
	if isKind(err, enroll.Denied) || isKind(err, enroll.Missing) || isKind(err, enroll.Rejected) {
		return "", &enroll.Fault{Kind: enroll.NoSecret, Message: "cannot read " + ref + ": " + err.Error()}
	} else if err != nil {
		return "", err
	}
	var secret []byte
	if version.Payload != nil {
		secret, _ = base64.StdEncoding.DecodeString(version.Payload.Data)
	}
	if len(secret) == 0 {
		return "", &enroll.Fault{Kind: enroll.NoSecret, Message: ref + " is empty"}
	}
	return string(secret), nil
}
