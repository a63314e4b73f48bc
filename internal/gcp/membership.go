package gcp

import (
	"context"

	memberships "cloud.google.com/go/gkehub/apiv1beta1"
	"cloud.google.com/go/gkehub/apiv1beta1/gkehubpb"
	"github.com/googleapis/gax-go/v2/callctx"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/fleet-enroller/enroller/enroll"
)

const (
	pageSize         = 1000
	membershipFields = "name,uniqueId,endpoint,authority/issuer,labels,state,createTime"
)

// Membership reads one membership.
func (c *Client) Membership(ctx context.Context, name enroll.MembershipName) (*enroll.Membership, error) {
	found, err := call(ctx, c, name.Fleet, func() (*gkehubpb.Membership, error) {
		return c.members.GetMembership(callctx.SetHeaders(ctx, callctx.XGoogFieldMaskHeader, membershipFields), &gkehubpb.GetMembershipRequest{Name: name.String()})
	})
	if isKind(err, enroll.Missing) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return new(toMembership(name, found)), nil
}

// Roster lists a fleet's memberships in every location.
func (c *Client) Roster(ctx context.Context, fleet string, fresh bool) (*enroll.Roster, error) {
	return c.rosters.get(ctx, fleet, fresh, func() (*enroll.Roster, error) { return c.listMemberships(ctx, fleet) })
}

func (c *Client) listMemberships(ctx context.Context, fleet string) (*enroll.Roster, error) {
	ctx = callctx.SetHeaders(ctx, callctx.XGoogFieldMaskHeader, "nextPageToken,unreachable,resources("+membershipFields+")")
	var all []enroll.Membership
	for token := ""; ; {
		page, err := call(ctx, c, fleet, func() (*gkehubpb.ListMembershipsResponse, error) {
			it := c.members.ListMemberships(ctx, &gkehubpb.ListMembershipsRequest{Parent: "projects/" + fleet + "/locations/-"})
			if _, _, err := it.InternalFetch(pageSize, token); err != nil {
				return nil, err
			}
			return it.Response.(*gkehubpb.ListMembershipsResponse), nil
		})
		if err != nil {
			return nil, err
		}
		if len(page.GetUnreachable()) > 0 {
			return nil, incomplete("memberships", fleet, page.GetUnreachable())
		}
		for _, found := range page.GetResources() {
			name, err := enroll.ParseMembership(found.GetName())
			if err != nil {
				return nil, err
			}
			name.Fleet = fleet
			all = append(all, toMembership(name, found))
		}
		if token = page.GetNextPageToken(); token == "" {
			return enroll.NewRoster(all), nil
		}
	}
}

func toMembership(name enroll.MembershipName, from *gkehubpb.Membership) enroll.Membership {
	m := enroll.Membership{
		Name: name, UniqueID: from.GetUniqueId(), Kind: "other", Issuer: from.GetAuthority().GetIssuer(),
		Labels: from.GetLabels(), State: from.GetState().GetCode().String(), CreatedAt: from.GetCreateTime().AsTime(),
	}
	switch endpoint := from.GetEndpoint(); {
	case endpoint.GetGkeCluster() != nil:
		m.Kind, m.ClusterMissing = "gke", endpoint.GetGkeCluster().GetClusterMissing()
		m.Link, _ = enroll.ParseCluster(endpoint.GetGkeCluster().GetResourceLink()) // a link that cannot be read matches no cluster
	case endpoint.GetEdgeCluster() != nil:
		m.Kind = "edge"
	case endpoint.GetMultiCloudCluster() != nil:
		m.Kind = "multicloud"
	case endpoint.GetOnPremCluster() != nil:
		m.Kind = "onprem"
	}
	return m
}

// The membership client has one type of operation for each method, so an operation's API names the method.
const (
	apiCreateMembership = "gkehub/v1beta1/create"
	apiUpdateMembership = "gkehub/v1beta1/update"
	apiDeleteMembership = "gkehub/v1beta1/delete"
)

func (c *Client) register(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	name := step.Membership
	membership := &gkehubpb.Membership{
		Labels: step.Labels,
		Type: &gkehubpb.Membership_Endpoint{Endpoint: &gkehubpb.MembershipEndpoint{
			Type: &gkehubpb.MembershipEndpoint_GkeCluster{GkeCluster: &gkehubpb.GkeCluster{ResourceLink: step.Cluster.Link()}},
		}},
	}
	if step.Issuer != "" {
		membership.Authority = &gkehubpb.Authority{Issuer: step.Issuer}
	}
	op, err := c.members.CreateMembership(ctx, &gkehubpb.CreateMembershipRequest{
		Parent: "projects/" + name.Fleet + "/locations/" + name.Location, MembershipId: name.ID, Resource: membership, RequestId: requestID,
	})
	if err != nil {
		return enroll.Operation{}, err
	}
	return created(ctx, op).state(false)
}

func (c *Client) addIssuer(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	op, err := c.members.UpdateMembership(ctx, &gkehubpb.UpdateMembershipRequest{
		Name: step.Membership.String(), UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"authority"}}, RequestId: requestID,
		Resource: &gkehubpb.Membership{Authority: &gkehubpb.Authority{Issuer: step.Issuer}},
	})
	if err != nil {
		return enroll.Operation{}, err
	}
	return updated(ctx, op).state(false)
}

func (c *Client) deleteMembership(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	// Force takes the membership's bindings and specs with it. They are of no use without the cluster.
	op, err := c.members.DeleteMembership(ctx, &gkehubpb.DeleteMembershipRequest{Name: step.Membership.String(), RequestId: requestID, Force: true})
	if err != nil {
		return enroll.Operation{}, err
	}
	return deleted(ctx, op).state(false)
}

// membershipOperation is any of the membership client's operations.
type membershipOperation struct {
	api, name string
	done      func() bool
	poll      func() error
}

func created(ctx context.Context, op *memberships.CreateMembershipOperation) membershipOperation {
	return membershipOperation{apiCreateMembership, op.Name(), op.Done, func() error { _, err := op.Poll(ctx); return err }}
}

func updated(ctx context.Context, op *memberships.UpdateMembershipOperation) membershipOperation {
	return membershipOperation{apiUpdateMembership, op.Name(), op.Done, func() error { _, err := op.Poll(ctx); return err }}
}

func deleted(ctx context.Context, op *memberships.DeleteMembershipOperation) membershipOperation {
	return membershipOperation{apiDeleteMembership, op.Name(), op.Done, func() error { return op.Poll(ctx) }}
}

// state returns how the operation stands. Polling one that is done makes no call: it only gives the result.
func (o membershipOperation) state(refresh bool) (enroll.Operation, error) {
	op := enroll.Operation{Name: o.name, API: o.api}
	if !refresh && !o.done() {
		return op, nil
	}
	err := o.poll()
	if op.Done = o.done(); !op.Done {
		return op, err
	}
	// An error that is no status is about decoding the result, which read-back does not need.
	if failure, isStatus := status.FromError(err); err != nil && isStatus {
		op.Failure = classify(failure.Code(), failure.Message(), projectOf(o.name))
	}
	return op, nil
}
