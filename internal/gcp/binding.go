package gcp

import (
	"context"
	"path"

	hubv1 "google.golang.org/api/gkehub/v1"

	"github.com/fleet-enroller/enroller/enroll"
)

// Bindings lists a membership's bindings to scopes.
func (c *Client) Bindings(ctx context.Context, name enroll.MembershipName) ([]enroll.Binding, error) {
	var all []enroll.Binding
	list := c.hub.Projects.Locations.Memberships.Bindings.List(name.String()).PageToken(firstPage)
	err := eachPage(ctx, c, name.Fleet, list, func(page *hubv1.ListMembershipBindingsResponse) (string, error) {
		if len(page.Unreachable) > 0 {
			return "", incompleteList("bindings", name.Fleet, page.Unreachable)
		}
		for _, found := range page.MembershipBindings {
			all = append(all, toBinding(found))
		}
		return page.NextPageToken, nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func toBinding(from *hubv1.MembershipBinding) enroll.Binding {
	binding := enroll.Binding{ID: path.Base(from.Name), Scope: path.Base(from.Scope), Labels: from.Labels}
	if from.State != nil {
		binding.State = from.State.Code
	}
	return binding
}

// bind creates a binding. Hub takes no request id for this call, but the binding's id is fixed, so
// a repeated request is refused instead of making a second binding.
func (c *Client) bind(ctx context.Context, step enroll.Step, _ string) (enroll.Operation, error) {
	binding := &hubv1.MembershipBinding{Scope: scopeName(step.Membership.Fleet, step.Scope), Labels: step.Labels}
	return fromHubV1(c.hub.Projects.Locations.Memberships.Bindings.Create(step.Membership.String(), binding).
		MembershipBindingId(path.Base(step.Resource)).Context(ctx).Do())
}

func (c *Client) unbind(ctx context.Context, step enroll.Step, _ string) (enroll.Operation, error) {
	return fromHubV1(c.hub.Projects.Locations.Memberships.Bindings.Delete(step.Resource).Context(ctx).Do())
}
