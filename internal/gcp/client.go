// Package gcp reads and writes GKE, GKE Hub, Resource Manager and Secret Manager through Google's
// client libraries, and classifies their errors. It may import enroll, policy and internal/feature.
package gcp

import (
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
	// Rate is the most requests a second to each project. Zero means no limit.
	Rate    float64
	Timeout time.Duration
	Clock   enroll.Clock
}

// How long answers are reused. None of them decides an overwrite or a delete.
const (
	projectTTL  = 2 * time.Minute
	rosterTTL   = 30 * time.Second
	featuresTTL = 10 * time.Second
)

// Client is Google Cloud, as enroll.Reader and enroll.Writer.
type Client struct {
	limits *limits
	turns  *turns
	// Options are the client options that reach the configured endpoint.
	Options []option.ClientOption

	members  *memberships.GkeHubMembershipClient
	hub      *hubv1.Service
	hubV2    *hubv2.Service
	gke      *container.Service
	crm      *crm.Service
	ancestry func() (*crmv1.Service, error)
	secrets  func() (*secretmanager.Service, error)

	projects *cache[*crm.Project]
	lineages *cache[[]string]
	rosters  *cache[*enroll.Roster]
	features *cache[map[feature.Name]enroll.FleetFeature]
}

// New builds the clients. It makes no call to Google's APIs.
func New(ctx context.Context, cfg Config) (*Client, error) {
	ctx = context.WithoutCancel(ctx) // credentials keep their context, and outlive this request
	network, err := cfg.network(ctx)
	if err != nil {
		return nil, err
	}
	opts := []option.ClientOption{option.WithHTTPClient(&http.Client{Transport: transport{network}, Timeout: cfg.Timeout})}
	base := strings.TrimRight(cfg.Endpoint, "/")
	membershipOpts := opts
	if base != "" {
		membershipOpts = []option.ClientOption{opts[0], option.WithEndpoint(base)}
		opts = append(opts, option.WithEndpoint(base+"/"))
	}
	c := &Client{
		limits: newLimits(cfg.Clock, cfg.Rate), turns: &turns{clock: cfg.Clock, taken: map[string]turn{}}, Options: opts,
		ancestry: sync.OnceValues(func() (*crmv1.Service, error) { return crmv1.NewService(ctx, opts...) }),
		secrets:  sync.OnceValues(func() (*secretmanager.Service, error) { return secretmanager.NewService(ctx, opts...) }),
		projects: newCache[*crm.Project](cfg.Clock, projectTTL),
		lineages: newCache[[]string](cfg.Clock, projectTTL),
		rosters:  newCache[*enroll.Roster](cfg.Clock, rosterTTL),
		features: newCache[map[feature.Name]enroll.FleetFeature](cfg.Clock, featuresTTL),
	}
	// A larger fleet's list costs more and is kept longer, up to five minutes, so that a backfill's
	// bytes do not grow with the square of the fleet. Whatever it suggests is read afresh.
	c.rosters.stretch = func(r *enroll.Roster) int { return min(1+r.Len()/30, 10) }
	if c.members, err = memberships.NewGkeHubMembershipRESTClient(ctx, membershipOpts...); err != nil {
		return nil, err
	}
	// Retries go through the record, where they are bounded and visible, not through the library.
	*c.members.CallOptions = memberships.GkeHubMembershipCallOptions{}
	if c.hub, err = hubv1.NewService(ctx, opts...); err != nil {
		return nil, err
	}
	if c.hubV2, err = hubv2.NewService(ctx, opts...); err != nil {
		return nil, err
	}
	if c.gke, err = container.NewService(ctx, opts...); err != nil {
		return nil, err
	}
	if c.crm, err = crm.NewService(ctx, opts...); err != nil {
		return nil, err
	}
	return c, nil
}

func (cfg Config) network(ctx context.Context) (http.RoundTripper, error) {
	base := cfg.Transport
	if base == nil {
		pooled := http.DefaultTransport.(*http.Transport).Clone()
		pooled.MaxIdleConnsPerHost = 100
		base = pooled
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
