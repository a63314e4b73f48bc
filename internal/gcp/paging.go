package gcp

import (
	"context"
	"errors"
	"net/http"
	"slices"

	memberships "cloud.google.com/go/gkehub/apiv1beta1"
	"cloud.google.com/go/gkehub/apiv1beta1/gkehubpb"
	"github.com/googleapis/gax-go/v2"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"
)

const (
	pageSize = 1000
	// firstPage is the page token that starts a list.
	firstPage = ""
)

// pager is a list call of a client library. Pages requests one page after another, until visit fails.
type pager[Page any] interface {
	Pages(ctx context.Context, visit func(Page) error) error
}

// eachPage does for a list what call does for one request: each page waits for the project's rate
// limit, and an error from Google is classified. An error from visit is returned as it is.
// visit returns the page's nextPageToken, which says whether another request follows.
func eachPage[Page any](ctx context.Context, c *Client, project string, list pager[Page], visit func(Page) (nextPageToken string, err error)) error {
	if err := c.limits.wait(ctx, project); err != nil {
		return err
	}
	var ownErr error
	err := list.Pages(ctx, func(page Page) error {
		var nextPageToken string
		nextPageToken, ownErr = visit(page)
		if ownErr == nil && nextPageToken != "" {
			ownErr = c.limits.wait(ctx, project)
		}
		return ownErr
	})
	if err != nil && ownErr == nil {
		return Classify(err, project)
	}
	return ownErr
}

// membershipPager gives the membership client's iterator the Pages method that the other clients have.
// iterator.NewPager cannot serve: it joins short pages into one, and shows only the last one's
// unreachable locations.
type membershipPager struct {
	lists   memberLists
	request *gkehubpb.ListMembershipsRequest
}

func (p membershipPager) Pages(ctx context.Context, visit func(*gkehubpb.ListMembershipsResponse) error) error {
	client, err := p.lists.clientWithin(ctx)
	if err != nil {
		return err
	}
	var it *memberships.MembershipIterator
	var visited *gkehubpb.ListMembershipsResponse
	var visitErr error
	visitNewPage := func() {
		page, _ := it.Response.(*gkehubpb.ListMembershipsResponse)
		if page != visited && visitErr == nil {
			visited = page
			visitErr = visit(page)
		}
	}
	// Next passes over an empty page and requests the following one at once. An empty page can still
	// name unreachable locations, so it is visited between the two requests.
	it = client.ListMemberships(ctx, p.request, beforeEachRequest(visitNewPage))
	for {
		_, err := it.Next()
		if err != nil && !errors.Is(err, iterator.Done) {
			return err
		}
		visitNewPage()
		if visitErr != nil || visited.GetNextPageToken() == "" {
			return visitErr
		}
	}
}

// memberLists builds a client for each list of memberships. The library sends that one kind of
// request without its context, so it would outlast any deadline.
type memberLists struct {
	options   []option.ClientOption
	transport http.RoundTripper
}

// clientWithin returns a client whose requests end with ctx, and are not retried. It holds nothing to close.
func (m memberLists) clientWithin(ctx context.Context) (*memberships.GkeHubMembershipClient, error) {
	within := roundTripper(func(req *http.Request) (*http.Response, error) { return m.transport.RoundTrip(req.WithContext(ctx)) })
	options := append(slices.Clone(m.options), option.WithHTTPClient(&http.Client{Transport: within}))
	client, err := memberships.NewGkeHubMembershipRESTClient(ctx, options...)
	if err != nil {
		return nil, err
	}
	*client.CallOptions = memberships.GkeHubMembershipCallOptions{}
	return client, nil
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// beforeEachRequest is a call option that sets nothing. The client resolves its options anew for each request.
type beforeEachRequest func()

func (f beforeEachRequest) Resolve(*gax.CallSettings) { f() }
