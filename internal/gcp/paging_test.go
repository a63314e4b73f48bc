package gcp

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/enroll"
)

// steppingClock moves only when someone sleeps on it.
type steppingClock struct{ elapsed time.Duration }

func (c *steppingClock) Now() time.Time { return time.Unix(1e9, 0).Add(c.elapsed) }

func (c *steppingClock) Sleep(_ context.Context, d time.Duration) error {
	c.elapsed += d
	return nil
}

// cannedPages answers each request with the next of its bodies, and notes when it came and what it asked for.
type cannedPages struct {
	clock    *steppingClock
	bodies   []string
	requests []string
}

func (p *cannedPages) RoundTrip(req *http.Request) (*http.Response, error) {
	body, query := p.bodies[len(p.requests)], req.URL.Query()
	p.requests = append(p.requests, fmt.Sprintf("%s size=%s token=%s", p.clock.elapsed, query.Get("pageSize"), query.Get("pageToken")))
	status := http.StatusOK
	if strings.HasPrefix(body, `{"error"`) {
		status = http.StatusForbidden
	}
	return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(body)), Request: req}, nil
}

// clientOf returns a client that may make one request every two seconds.
func clientOf(t *testing.T, bodies ...string) (*Client, *cannedPages) {
	pages := &cannedPages{clock: &steppingClock{}, bodies: bodies}
	c, err := New(t.Context(), Config{Endpoint: "http://127.0.0.1:1", Transport: pages, Rate: 0.5, Clock: pages.clock})
	if err != nil {
		t.Fatal(err)
	}
	return c, pages
}

func TestEveryListIsPaged(t *testing.T) {
	member := enroll.MembershipName{Fleet: "fleet", Location: "global", ID: "m"}
	for name, list := range map[string]struct {
		// page is a page of one item, with verbs for the item's id and for further fields.
		page           string
		size           string
		hasUnreachable bool
		count          func(context.Context, *Client) (int, error)
	}{
		"memberships": {
			page: `{"resources": [{"name": "projects/1/locations/global/memberships/%s"}]%s}`, size: "1000", hasUnreachable: true,
			count: func(ctx context.Context, c *Client) (int, error) {
				roster, err := c.Roster(ctx, "fleet", true)
				if err != nil {
					return 0, err
				}
				return roster.Len(), nil
			},
		},
		"bindings": {
			page: `{"membershipBindings": [{"name": "%s"}]%s}`, hasUnreachable: true,
			count: func(ctx context.Context, c *Client) (int, error) {
				found, err := c.Bindings(ctx, member)
				return len(found), err
			},
		},
		"fleet features": {
			page: `{"resources": [{"name": "features/%s"}]%s}`,
			count: func(ctx context.Context, c *Client) (int, error) {
				found, err := c.FleetFeatures(ctx, "fleet", true)
				return len(found), err
			},
		},
		"member features": {
			page: `{"membershipFeatures": [{"name": "features/%s"}]%s}`, hasUnreachable: true,
			count: func(ctx context.Context, c *Client) (int, error) {
				found, err := c.MemberFeatures(ctx, member)
				return len(found), err
			},
		},
	} {
		first := fmt.Sprintf(list.page, "servicemesh", `, "nextPageToken": "two"`)
		last := fmt.Sprintf(list.page, "configmanagement", "")

		t.Run(name+"/each page waits for the rate limit", func(t *testing.T) {
			c, pages := clientOf(t, first, last)
			if count, err := list.count(t.Context(), c); count != 2 || err != nil {
				t.Errorf("got %d items and error %v", count, err)
			}
			want := []string{"0s size=" + list.size + " token=", "2s size=" + list.size + " token=two"}
			if diff := cmp.Diff(want, pages.requests); diff != "" {
				t.Errorf("requests (-want +got):\n%s", diff)
			}
			if pages.clock.elapsed != 2*time.Second {
				t.Errorf("took %s: nothing should wait after the last page", pages.clock.elapsed)
			}
		})
		t.Run(name+"/empty pages do not end the list, and count towards the rate limit", func(t *testing.T) {
			c, pages := clientOf(t, `{"nextPageToken": "one"}`, first, `{}`)
			if count, err := list.count(t.Context(), c); count != 1 || err != nil || pages.clock.elapsed != 4*time.Second {
				t.Errorf("got %d items and error %v after %s", count, err, pages.clock.elapsed)
			}
		})
		t.Run(name+"/an error on a later page is classified", func(t *testing.T) {
			c, _ := clientOf(t, first, `{"error": {"code": 403, "message": "no"}}`)
			if _, err := list.count(t.Context(), c); !isKind(err, enroll.Denied) {
				t.Errorf("got %v", err)
			}
		})
		if !list.hasUnreachable {
			continue
		}
		const unreachable = `"nextPageToken": "two", "unreachable": ["us-east1"]`
		for which, page := range map[string]string{"short": fmt.Sprintf(list.page, "servicemesh", ", "+unreachable), "empty": "{" + unreachable + "}"} {
			t.Run(name+"/an unreachable location on a page that is "+which+" fails the list", func(t *testing.T) {
				c, _ := clientOf(t, page, last)
				if _, err := list.count(t.Context(), c); !isKind(err, enroll.Transient) || !strings.HasSuffix(err.Error(), "could not reach us-east1") {
					t.Errorf("got %v", err)
				}
			})
		}
	}
}

func TestAPageThatMakesNoSenseIsNotTakenForALostReply(t *testing.T) {
	c, _ := clientOf(t, `{"resources": [{"name": "nonsense"}]}`)
	if _, err := c.Roster(t.Context(), "fleet", true); err == nil || isKind(err, enroll.Transient) {
		t.Errorf("got %v", err)
	}
}
