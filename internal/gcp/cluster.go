package gcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	container "google.golang.org/api/container/v1"
	"google.golang.org/grpc/codes"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

// clusterFields is the part of a cluster that is asked for. The whole is tens of kilobytes.
const clusterFields = "name,id,location,status,createTime,resourceLabels,autopilot,workloadIdentityConfig,currentMasterVersion," +
	"releaseChannel,network,fleet,nodePoolDefaults/nodeConfigDefaults/containerdConfig,nodePools(name,config(oauthScopes,containerdConfig))"

// rawCluster is the part of a cluster that is read from the response itself.
type rawCluster struct {
	NodePoolDefaults struct {
		NodeConfigDefaults struct{ ContainerdConfig feature.Spec }
	}
	NodePools []struct {
		Name   string
		Config struct {
			OauthScopes      []string
			ContainerdConfig feature.Spec
		}
	}
}

// Cluster reads one cluster.
func (c *Client) Cluster(ctx context.Context, name enroll.ClusterName) (*enroll.Cluster, error) {
	ctx, body := keepRaw(ctx)
	found, err := call(ctx, c, name.Project, func() (*container.Cluster, error) {
		return c.gke.Projects.Locations.Clusters.Get(name.String()).Fields(clusterFields).Context(ctx).Do()
	})
	if isKind(err, enroll.Missing) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var rest rawCluster
	if err := body.decode(&rest); err != nil {
		return nil, err
	}
	return toCluster(name, found, rest)
}

func toCluster(name enroll.ClusterName, from *container.Cluster, rest rawCluster) (*enroll.Cluster, error) {
	created, err := time.Parse(time.RFC3339, from.CreateTime)
	if err != nil || from.Id == "" {
		return nil, fmt.Errorf("GKE gave no id or creation time for %s", name)
	}
	cluster := &enroll.Cluster{
		Name: name, ID: from.Id, Status: from.Status, CreatedAt: created, Labels: from.ResourceLabels,
		Autopilot: from.Autopilot != nil && from.Autopilot.Enabled, MasterVersion: from.CurrentMasterVersion, Network: from.Network,
		WorkloadPool:   cmp.Or(from.WorkloadIdentityConfig, &container.WorkloadIdentityConfig{}).WorkloadPool,
		ReleaseChannel: cmp.Or(from.ReleaseChannel, &container.ReleaseChannel{}).Channel,
		Containerd:     rest.NodePoolDefaults.NodeConfigDefaults.ContainerdConfig,
	}
	if from.Fleet != nil {
		cluster.FleetProject = strings.TrimPrefix(from.Fleet.Project, "projects/")
		if from.Fleet.Membership != "" {
			if cluster.Membership, err = enroll.ParseMembership(from.Fleet.Membership); err != nil {
				return nil, fmt.Errorf("fleet.membership of %s: %w", name, err)
			}
		}
	}
	for _, pool := range rest.NodePools {
		cluster.Pools = append(cluster.Pools, enroll.NodePool{Name: pool.Name, Scopes: pool.Config.OauthScopes, Containerd: pool.Config.ContainerdConfig})
	}
	return cluster, nil
}

func (c *Client) updateContainerd(ctx context.Context, step enroll.Step, _ string) (enroll.Operation, error) {
	config := &container.ContainerdConfig{}
	if err := fill(config, step.Spec); err != nil {
		return enroll.Operation{}, err
	}
	request := &container.UpdateClusterRequest{Update: &container.ClusterUpdate{DesiredContainerdConfig: config}}
	started, err := c.gke.Projects.Locations.Clusters.Update(step.Cluster.String(), request).Context(ctx).Do()
	if err != nil {
		return enroll.Operation{}, err
	}
	return fromGKE("projects/"+step.Cluster.Project+"/locations/"+step.Cluster.Location+"/operations/"+started.Name, started), nil
}

func (c *Client) pollCluster(ctx context.Context, op enroll.Operation) (enroll.Operation, error) {
	found, err := c.gke.Projects.Locations.Operations.Get(op.Name).Fields("status,error").Context(ctx).Do()
	if err != nil {
		return op, err
	}
	return fromGKE(op.Name, found), nil
}

// fromGKE reads GKE's own kind of operation, which has a status where others have done.
func fromGKE(name string, from *container.Operation) enroll.Operation {
	op := enroll.Operation{Name: name, API: apiGKE, Done: from.Status == "DONE"}
	if op.Done && from.Error != nil && from.Error.Code != 0 {
		op.Failure = classify(codes.Code(from.Error.Code), from.Error.Message, projectOf(name))
	}
	return op
}
