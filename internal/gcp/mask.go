package gcp

import (
	"context"
	"strings"

	"cloud.google.com/go/gkehub/apiv1beta1/gkehubpb"
	"github.com/googleapis/gax-go/v2/callctx"

	"github.com/fleet-enroller/enroller/enroll"
)

// A field mask is a list of dotted paths. That is the one form that Google documents for the
// X-Goog-FieldMask header, and the fields parameter takes it too.

// under returns the mask that asks for these fields of parent, which may be a list.
func under(parent, fields string) string {
	return parent + "." + strings.ReplaceAll(fields, ",", ","+parent+".")
}

// MembershipFields reads a membership under any mask, and returns the fields that came back.
// The function has no use for it: the smoke test finds out with it how Hub treats masks.
func (c *Client) MembershipFields(ctx context.Context, name enroll.MembershipName, mask string) (map[string]any, error) {
	ctx, response := keepRawResponse(callctx.SetHeaders(ctx, callctx.XGoogFieldMaskHeader, mask))
	_, err := call(ctx, c, name.Fleet, func() (*gkehubpb.Membership, error) {
		return c.members.GetMembership(ctx, &gkehubpb.GetMembershipRequest{Name: name.String()})
	})
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	err = response.decode(&fields)
	return fields, err
}
