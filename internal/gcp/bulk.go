package gcp

import (
	"context"
	"strings"

	crm "google.golang.org/api/cloudresourcemanager/v3"
	container "google.golang.org/api/container/v1"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

// Bulk is an enroll.Reader that reads each project and each fleet once, whole, and answers from
// that. It is for looking at many clusters, never for writing, and is not safe for concurrent use.
type Bulk struct {
	client   *Client
	projects map[string]answer[*crm.Project]
	clusters map[string]answer[clusterList]
	rosters  map[string]answer[*enroll.Roster]
	fleets   map[string]answer[fleetFeatures]
	bindings map[string]answer[[]enroll.Binding]
	searched bool
}

type answer[T any] struct {
	value T
	err   error
}

func once[T any](known map[string]answer[T], key string, load func() (T, error)) (T, error) {
	a, ok := known[key]
	if !ok {
		a.value, a.err = load()
		known[key] = a
	}
	return a.value, a.err
}

type clusterList struct {
	names  []enroll.ClusterName
	byName map[enroll.ClusterName]*enroll.Cluster
	// gap is set when the list is incomplete. Then a cluster that it lacks is not known to be gone.
	gap error
}

type fleetFeatures struct {
	features map[feature.Name]enroll.FleetFeature
	members  map[feature.Name]map[enroll.MembershipName]enroll.MemberFeature
}

// Bulk starts a new bulk read.
func (c *Client) Bulk() *Bulk {
	return &Bulk{
		client: c, projects: map[string]answer[*crm.Project]{}, clusters: map[string]answer[clusterList]{},
		rosters: map[string]answer[*enroll.Roster]{}, fleets: map[string]answer[fleetFeatures]{}, bindings: map[string]answer[[]enroll.Binding]{},
	}
}

const projectListFields = "nextPageToken,projects(name,projectId,parent,state)"

func (b *Bulk) learn(projects []*crm.Project) (ids []string) {
	for _, project := range projects {
		if project.State == "" || project.State == "ACTIVE" {
			b.projects[project.ProjectId] = answer[*crm.Project]{value: project}
			ids = append(ids, project.ProjectId)
		}
	}
	return ids
}

// VisibleProjects returns the ids of all projects that the caller may see.
func (b *Bulk) VisibleProjects(ctx context.Context) (ids []string, err error) {
	b.searched = true
	for token := ""; ; {
		page, err := call(ctx, b.client, "", func() (*crm.SearchProjectsResponse, error) {
			return b.client.crm.Projects.Search().PageSize(pageSize).PageToken(token).Fields(projectListFields).Context(ctx).Do()
		})
		if err != nil {
			return ids, err
		}
		ids = append(ids, b.learn(page.Projects)...)
		if token = page.NextPageToken; token == "" {
			return ids, nil
		}
	}
}

// Children returns the ids of the projects, and the names of the folders, directly under a folder or organization.
func (b *Bulk) Children(ctx context.Context, parent string) (projects, folders []string, err error) {
	for token, more := "", true; more; more = token != "" {
		page, err := call(ctx, b.client, parent, func() (*crm.ListProjectsResponse, error) {
			return b.client.crm.Projects.List().Parent(parent).PageSize(pageSize).PageToken(token).Fields(projectListFields).Context(ctx).Do()
		})
		if err != nil {
			return projects, nil, err
		}
		projects, token = append(projects, b.learn(page.Projects)...), page.NextPageToken
	}
	for token, more := "", true; more; more = token != "" {
		page, err := call(ctx, b.client, parent, func() (*crm.ListFoldersResponse, error) {
			return b.client.crm.Folders.List().Parent(parent).PageSize(pageSize).PageToken(token).Fields("nextPageToken,folders(name)").Context(ctx).Do()
		})
		if err != nil {
			return projects, folders, err
		}
		for _, folder := range page.Folders {
			folders = append(folders, folder.Name)
		}
		token = page.NextPageToken
	}
	return projects, folders, nil
}

// Project resolves a project. After a few single reads it lists them all instead.
func (b *Bulk) Project(ctx context.Context, ref string, ancestors bool) (enroll.Project, error) {
	const fewSingles = 5
	if _, known := b.projects[ref]; !known && !b.searched && len(b.projects) >= fewSingles {
		_, _ = b.VisibleProjects(ctx) // only a saving: what it misses is read singly below
	}
	found, err := once(b.projects, ref, func() (*crm.Project, error) { return b.client.project(ctx, ref) })
	if err != nil {
		return enroll.Project{}, err
	}
	return b.client.describe(ctx, found, ancestors)
}

// Clusters lists a project's clusters. With an error, the names are those that are known all the same.
func (b *Bulk) Clusters(ctx context.Context, project string) ([]enroll.ClusterName, error) {
	list, err := b.list(ctx, project)
	if err != nil {
		return nil, err
	}
	return list.names, list.gap
}

func (b *Bulk) list(ctx context.Context, project string) (clusterList, error) {
	return once(b.clusters, project, func() (clusterList, error) {
		list := clusterList{byName: map[enroll.ClusterName]*enroll.Cluster{}}
		ctx, body := keepRaw(ctx)
		found, err := call(ctx, b.client, project, func() (*container.ListClustersResponse, error) {
			return b.client.gke.Projects.Locations.Clusters.List("projects/" + project + "/locations/-").
				Fields("missingZones,clusters(" + clusterFields + ")").Context(ctx).Do()
		})
		if err != nil {
			return list, err
		}
		var rest struct{ Clusters []rawCluster }
		if err := body.decode(&rest); err != nil {
			return list, err
		}
		if len(found.MissingZones) > 0 {
			list.gap = incomplete("clusters", project, found.MissingZones)
		}
		for i, from := range found.Clusters {
			name := enroll.ClusterName{Project: project, Location: from.Location, Name: from.Name}
			if cluster, err := toCluster(name, from, rest.Clusters[i]); err != nil {
				list.gap = err
			} else {
				list.names, list.byName[name] = append(list.names, name), cluster
			}
		}
		return list, nil
	})
}

// Cluster answers from its project's list.
func (b *Bulk) Cluster(ctx context.Context, name enroll.ClusterName) (*enroll.Cluster, error) {
	list, err := b.list(ctx, name.Project)
	if cluster := list.byName[name]; cluster != nil || err != nil {
		return cluster, err
	}
	return nil, list.gap
}

// Roster lists a fleet's memberships, once.
func (b *Bulk) Roster(ctx context.Context, fleet string, _ bool) (*enroll.Roster, error) {
	return once(b.rosters, fleet, func() (*enroll.Roster, error) { return b.client.Roster(ctx, fleet, true) })
}

// Membership answers from its fleet's list.
func (b *Bulk) Membership(ctx context.Context, name enroll.MembershipName) (*enroll.Membership, error) {
	roster, err := b.Roster(ctx, name.Fleet, false)
	if err != nil {
		return nil, err
	}
	return roster.Get(name), nil
}

func (b *Bulk) fleet(ctx context.Context, fleet string) (fleetFeatures, error) {
	return once(b.fleets, fleet, func() (fleetFeatures, error) {
		all := fleetFeatures{map[feature.Name]enroll.FleetFeature{}, map[feature.Name]map[enroll.MembershipName]enroll.MemberFeature{}}
		fields := strings.Join([]string{featureFields, memberFields}, ",")
		err := b.client.eachFeature(ctx, fleet, fields, func(def *feature.Definition, f rawFeature) (err error) {
			all.features[def.Name] = f.fleetFeature(def)
			all.members[def.Name], err = f.members(def, fleet)
			return err
		})
		return all, err
	})
}

// FleetFeatures reads a fleet's features with all their members, once.
func (b *Bulk) FleetFeatures(ctx context.Context, fleet string, _ bool) (map[feature.Name]enroll.FleetFeature, error) {
	all, err := b.fleet(ctx, fleet)
	return all.features, err
}

// MemberFeatures answers from the fleet's features.
func (b *Bulk) MemberFeatures(ctx context.Context, name enroll.MembershipName) (map[feature.Name]enroll.MemberFeature, error) {
	all, err := b.fleet(ctx, name.Fleet)
	found := map[feature.Name]enroll.MemberFeature{}
	for f, members := range all.members {
		found[f] = members[name]
	}
	return found, err
}

// MemberFeatureV1 answers from the fleet's features.
func (b *Bulk) MemberFeatureV1(ctx context.Context, name enroll.MembershipName, f feature.Name) (enroll.MemberFeature, error) {
	all, err := b.fleet(ctx, name.Fleet)
	return all.members[f][name], err
}
