package gcp

import (
	"context"

	memberships "cloud.google.com/go/gkehub/apiv1beta1"
	"github.com/googleapis/gax-go/v2"
	container "google.golang.org/api/container/v1"
	hubv1 "google.golang.org/api/gkehub/v1"
	hubv2 "google.golang.org/api/gkehub/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fleet-enroller/enroller/enroll"
)

// The values of Operation.API, which says how to poll an operation. Records store them.
const (
	apiHubV1 = "gkehub/v1"
	apiHubV2 = "gkehub/v2"
	apiGKE   = "container/v1"
	// The membership client has one type of operation for each method, so these name the method too.
	apiCreateMembership = "gkehub/v1beta1/create"
	apiUpdateMembership = "gkehub/v1beta1/update"
	apiDeleteMembership = "gkehub/v1beta1/delete"
)

// operationFields leaves out an operation's result, which can be a whole feature with every member.
const operationFields = "name,done,error"

// Poll reads an operation, through the API that started it.
func (c *Client) Poll(ctx context.Context, op enroll.Operation) (enroll.Operation, error) {
	return call(ctx, c, projectOf(op.Name), func() (enroll.Operation, error) {
		switch op.API {
		case apiCreateMembership:
			return createOperation(ctx, c.members.CreateMembershipOperation(op.Name)).poll()
		case apiUpdateMembership:
			return updateOperation(ctx, c.members.UpdateMembershipOperation(op.Name)).poll()
		case apiDeleteMembership:
			return deleteOperation(ctx, c.members.DeleteMembershipOperation(op.Name)).poll()
		case apiGKE:
			return c.pollGKE(ctx, op)
		case apiHubV2:
			return c.pollHubV2(ctx, op)
		default:
			return c.pollHubV1(ctx, op)
		}
	})
}

func (c *Client) pollHubV1(ctx context.Context, op enroll.Operation) (enroll.Operation, error) {
	return fromHubV1(c.hub.Projects.Locations.Operations.Get(op.Name).Fields(operationFields).Context(ctx).Do())
}

func (c *Client) pollHubV2(ctx context.Context, op enroll.Operation) (enroll.Operation, error) {
	latest, err := fromHubV2(c.hubV2.Projects.Locations.Operations.Get(op.Name).Fields(operationFields).Context(ctx).Do())
	c.maskSecrets(ctx, latest.Failure, op.Secrets)
	return latest, err
}

func (c *Client) pollGKE(ctx context.Context, op enroll.Operation) (enroll.Operation, error) {
	found, err := c.gke.Projects.Locations.Operations.Get(op.Name).Fields("status,error").Context(ctx).Do()
	if err != nil {
		return op, err
	}
	return fromGKE(op.Name, found), nil
}

func fromHubV1(from *hubv1.Operation, err error) (enroll.Operation, error) {
	if err != nil {
		return enroll.Operation{}, err
	}
	op := enroll.Operation{Name: from.Name, API: apiHubV1, Done: from.Done}
	if from.Error != nil {
		op.Failure = classifyStatus(codes.Code(from.Error.Code), from.Error.Message, projectOf(from.Name))
	}
	return op, nil
}

func fromHubV2(from *hubv2.Operation, err error) (enroll.Operation, error) {
	if err != nil {
		return enroll.Operation{}, err
	}
	op := enroll.Operation{Name: from.Name, API: apiHubV2, Done: from.Done}
	if from.Error != nil {
		op.Failure = classifyStatus(codes.Code(from.Error.Code), from.Error.Message, projectOf(from.Name))
	}
	return op, nil
}

// fromGKE reads GKE's own kind of operation, which has a status field in place of done.
func fromGKE(name string, from *container.Operation) enroll.Operation {
	op := enroll.Operation{Name: name, API: apiGKE, Done: from.Status == "DONE"}
	if op.Done && from.Error != nil && from.Error.Code != 0 {
		op.Failure = classifyStatus(codes.Code(from.Error.Code), from.Error.Message, projectOf(name))
	}
	return op
}

// noRetry turns off the library's retries of a poll, which its client's call options do not reach.
var noRetry = gax.WithRetry(func() gax.Retryer { return nil })

// membershipOperation is any of the membership client's operations.
type membershipOperation struct {
	api, name string
	done      func() bool
	// refresh returns the operation's error. It makes a request only while the operation is not done.
	refresh func() error
}

func createOperation(ctx context.Context, op *memberships.CreateMembershipOperation) membershipOperation {
	refresh := func() error {
		_, err := op.Poll(ctx, noRetry)
		return err
	}
	return membershipOperation{api: apiCreateMembership, name: op.Name(), done: op.Done, refresh: refresh}
}

func updateOperation(ctx context.Context, op *memberships.UpdateMembershipOperation) membershipOperation {
	refresh := func() error {
		_, err := op.Poll(ctx, noRetry)
		return err
	}
	return membershipOperation{api: apiUpdateMembership, name: op.Name(), done: op.Done, refresh: refresh}
}

func deleteOperation(ctx context.Context, op *memberships.DeleteMembershipOperation) membershipOperation {
	refresh := func() error { return op.Poll(ctx, noRetry) }
	return membershipOperation{api: apiDeleteMembership, name: op.Name(), done: op.Done, refresh: refresh}
}

// asStarted returns the operation as the reply to its write had it. It makes no request.
func (o membershipOperation) asStarted() (enroll.Operation, error) {
	if o.done() {
		return o.poll()
	}
	return enroll.Operation{Name: o.name, API: o.api}, nil
}

func (o membershipOperation) poll() (enroll.Operation, error) {
	err := o.refresh()
	op := enroll.Operation{Name: o.name, API: o.api, Done: o.done()}
	if !op.Done {
		return op, err
	}
	// An error that is not a status comes from decoding the operation's result, which nothing uses.
	if failure, isStatus := status.FromError(err); err != nil && isStatus {
		op.Failure = classifyStatus(failure.Code(), failure.Message(), projectOf(o.name))
	}
	return op, nil
}
