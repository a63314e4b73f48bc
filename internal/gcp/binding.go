package gcp

import (
	"context"
	"path"

	hubv1 "google.golang.org/api/gkehub/v1"

	"github.com/fleet-enroller/enroller/enroll"
)

// Bindings lists a membership's bindings to scopes.
func (c *Client) Bindings(ctx context.Context, name enroll.MembershipName) (all []enroll.Binding, err error) {
	for token, more := "", true; more; more = token != "" {
		page, err := call(ctx, c, name.Fleet, func() (*hubv1.ListMembershipBindingsResponse, error) {
			return c.hub.Projects.Locations.Memberships.Bindings.List(name.String()).PageToken(token).Context(ctx).Do()
		})
		if err != nil {
			return nil, err
		}
		if len(page.Unreachable) > 0 {
			return nil, incomplete("bindings", name.Fleet, page.Unreachable)
		}
		for _, found := range page.MembershipBindings {
			binding := enroll.Binding{ID: path.Base(found.Name), Scope: path.Base(found.Scope), Labels: found.Labels}
			if found.State != nil {
				binding.State = found.State.Code
			}
			all = append(all, binding)
		}
		token = page.NextPageToken
	}
	return all, nil
}

// Bindings is read for each member, since Hub cannot list a fleet's.
func (b *Bulk) Bindings(ctx context.Context, name enroll.MembershipName) ([]enroll.Binding, error) {
	return once(b.bindings, name.String(), func() ([]enroll.Binding, error) { return b.client.Bindings(ctx, name) })
}

// bind takes no request id. The binding's id is fixed instead, so a repeat is refused, not doubled.
func (c *Client) bind(ctx context.Context, step enroll.Step, _ string) (enroll.Operation, error) {
	binding := &hubv1.MembershipBinding{Scope: "projects/" + step.Membership.Fleet + "/locations/global/scopes/" + step.Scope, Labels: step.Labels}
	return fromV1(c.hub.Projects.Locations.Memberships.Bindings.Create(step.Membership.String(), binding).
		MembershipBindingId(path.Base(step.Resource)).Context(ctx).Do())
}

func (c *Client) unbind(ctx context.Context, step enroll.Step, _ string) (enroll.Operation, error) {
	return fromV1(c.hub.Projects.Locations.Memberships.Bindings.Delete(step.Resource).Context(ctx).Do())
}
