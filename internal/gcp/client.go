package gcp

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	memberships "cloud.google.com/go/gkehub/apiv1beta1"
	crmv1 "google.golang.org/api/cloudresourcemanager/v1"
	crm "google.golang.org/api/cloudresourcemanager/v3"
	container "google.golang.org/api/container/v1"
	hubv1 "google.golang.org/api/gkehub/v1"
	hubv2 "google.golang.org/api/gkehub/v2"
	"google.golang.org/api/option"
	secretmanager "google.golang.org/api/secretmanager/v1"
	htransport "google.golang.org/api/transport/http"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

// Config says how to reach Google.
type Config struct {
	// Endpoint replaces every API's base URL. With it, no credentials are looked up or sent.
	Endpoint string
	// Transport replaces the network.
	Transport http.RoundTripper
	// QuotaProject is the project that requests count against. Empty leaves that to the credentials.
	QuotaProject string
	// Rate is the most requests a second to each project. Zero means no limit.
	Rate float64
	// Timeout bounds each request, by way of WithTimeout. Zero means no bound.
	Timeout     time.Duration
	WithTimeout func(context.Context, time.Duration) (context.Context, context.CancelFunc)
	Clock       enroll.Clock
}

// How long answers are reused. A reused answer never decides an overwrite or a delete by itself.
const (
	projectTTL   = 2 * time.Minute
	featuresTTL  = 10 * time.Second
	minRosterTTL = 30 * time.Second
	maxRosterTTL = 10 * time.Minute
)

// rosterTTL says how long a fleet's list of members is reused. A larger fleet's list costs more and
// is kept longer, so that a backfill's bytes do not grow with the square of the fleet.
func rosterTTL(members int) time.Duration {
	const membersPerStep = 30
	steps := 1 + members/membersPerStep
	return min(time.Duration(steps)*minRosterTTL, maxRosterTTL)
}

// Client is Google Cloud, as enroll.Reader and enroll.Writer.
type Client struct {
	// Options are the client options that reach the configured endpoint.
	Options []option.ClientOption

	limits *rateLimits

	members     *memberships.GkeHubMembershipClient
	memberLists memberLists
	hub         *hubv1.Service
	hubV2       *hubv2.Service
	gke         *container.Service
	crm         *crm.Service
	// Few runs need these two, so they are built on first use.
	crmV1   func() (*crmv1.Service, error)
	secrets func() (*secretmanager.Service, error)

	projects  *cache[*crm.Project]
	ancestors *cache[[]string] // by the project's folder
	rosters   *cache[*enroll.Roster]
	features  *cache[map[feature.Name]enroll.FleetFeature]
	// These two are by the feature's resource name.
	membersInV1 *cache[undecodedMembers]
	specHolders *cache[specHolders]
}

// New builds the clients. It makes no call to Google's APIs.
func New(ctx context.Context, cfg Config) (*Client, error) {
	ctx = context.WithoutCancel(ctx) // credentials keep their context, and outlive this request
	network, err := cfg.network(ctx)
	if err != nil {
		return nil, err
	}
	bounded := cfg.bounded(transport{next: network})
	httpClient := option.WithHTTPClient(&http.Client{Transport: bounded})
	opts := []option.ClientOption{httpClient}
	membershipOpts := []option.ClientOption{httpClient}
	if endpoint := strings.TrimRight(cfg.Endpoint, "/"); endpoint != "" {
		// The membership client adds the slash after the endpoint itself, and the others do not.
		opts = append(opts, option.WithEndpoint(endpoint+"/"))
		membershipOpts = append(membershipOpts, option.WithEndpoint(endpoint))
	}
	c := &Client{
		Options:     opts,
		memberLists: memberLists{options: membershipOpts, transport: bounded},
		limits:      newRateLimits(cfg.Clock, cfg.Rate),
		crmV1:       sync.OnceValues(func() (*crmv1.Service, error) { return crmv1.NewService(ctx, opts...) }),
		secrets:     sync.OnceValues(func() (*secretmanager.Service, error) { return secretmanager.NewService(ctx, opts...) }),
		projects:    newCache[*crm.Project](cfg.Clock, projectTTL),
		ancestors:   newCache[[]string](cfg.Clock, projectTTL),
		rosters:     newCache[*enroll.Roster](cfg.Clock, minRosterTTL),
		features:    newCache[map[feature.Name]enroll.FleetFeature](cfg.Clock, featuresTTL),
		membersInV1: newCache[undecodedMembers](cfg.Clock, featuresTTL),
		specHolders: newCache[specHolders](cfg.Clock, featuresTTL),
	}
	c.projects.ttlOf = projectLifetime
	c.rosters.ttlOf = func(roster *enroll.Roster) time.Duration {
		if len(roster.Unreachable) > 0 {
			return minRosterTTL // the outage may end at any time
		}
		return rosterTTL(roster.Len())
	}

	var errs [5]error
	c.members, errs[0] = memberships.NewGkeHubMembershipRESTClient(ctx, membershipOpts...)
	c.hub, errs[1] = hubv1.NewService(ctx, opts...)
	c.hubV2, errs[2] = hubv2.NewService(ctx, opts...)
	c.gke, errs[3] = container.NewService(ctx, opts...)
	c.crm, errs[4] = crm.NewService(ctx, opts...)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	// Turn the library's retries off. Ours go through the record, where they are bounded and visible.
	*c.members.CallOptions = memberships.GkeHubMembershipCallOptions{}
	return c, nil
}

// network returns the transport that requests go out on, with credentials unless an endpoint is set.
func (cfg Config) network(ctx context.Context) (http.RoundTripper, error) {
	base := cfg.Transport
	if base == nil {
		pooled := http.DefaultTransport.(*http.Transport).Clone()
		pooled.MaxIdleConnsPerHost = 100
		base = pooled
	}
	if cfg.QuotaProject != "" {
		base = &quotaProjectTransport{next: base, project: cfg.QuotaProject}
	}
	if cfg.Endpoint != "" {
		return base, nil
	}
	authorized, err := htransport.NewTransport(ctx, base, option.WithScopes(container.CloudPlatformScope), option.WithTelemetryDisabled())
	if err != nil {
		return nil, fmt.Errorf("no Google credentials (on a workstation, run gcloud auth application-default login): %w", err)
	}
	return authorized, nil
}

// call makes one request for a project, within the rate limit, and classifies its error.
func call[T any](ctx context.Context, c *Client, project string, request func() (T, error)) (T, error) {
	if err := c.limits.wait(ctx, project); err != nil {
		var none T
		return none, err
	}
	result, err := request()
	if err != nil {
		return result, Classify(err, project)
	}
	return result, nil
}
