package gcp

import (
	"context"
	"strings"

	crm "google.golang.org/api/cloudresourcemanager/v3"

	"github.com/fleet-enroller/enroller/enroll"
)

const (
	projectListFields = "nextPageToken,projects.name,projects.projectId,projects.parent,projects.state"
	folderListFields  = "nextPageToken,folders.name"
)

// projectIndex holds projects by id and by number.
type projectIndex map[string]*crm.Project

func (index projectIndex) add(project *crm.Project) {
	index[project.ProjectId] = project
	index[strings.TrimPrefix(project.Name, "projects/")] = project
}

// Project resolves a project's id or number.
func (b *Bulk) Project(ctx context.Context, ref string, withAncestors bool) (enroll.Project, error) {
	found, err := b.projects.get(ref, func() (*crm.Project, error) {
		if listed := b.listedProject(ctx, ref); listed != nil {
			return listed, nil
		}
		return b.client.getProject(ctx, ref)
	})
	if err != nil {
		return enroll.Project{}, err
	}
	return b.client.toProject(ctx, found, withAncestors)
}

// ProjectID returns the id of a project that is given by id or by number.
func (b *Bulk) ProjectID(ctx context.Context, ref string) (string, error) {
	return projectID(ctx, b, ref)
}

// HasListed reports whether a list has shown the project, so that Project needs no request for it.
func (b *Bulk) HasListed(ctx context.Context, ref string) bool {
	return b.listedProject(ctx, ref) != nil
}

func (b *Bulk) listedProject(ctx context.Context, ref string) *crm.Project {
	if project := b.listed[ref]; project != nil {
		return project
	}
	return b.notedProjects(ctx)[ref]
}

// SearchProjects returns one page of the ids of all projects that the caller may see.
func (b *Bulk) SearchProjects(ctx context.Context, pageToken string) (ids []string, nextPageToken string, err error) {
	page, err := listResources(ctx, b.client, "", func() (*crm.SearchProjectsResponse, error) {
		return b.client.crm.Projects.Search().PageSize(pageSize).PageToken(pageToken).Fields(projectListFields).Context(ctx).Do()
	})
	if err != nil {
		return nil, "", err
	}
	return b.rememberActive(page.Projects), page.NextPageToken, nil
}

// ChildProjects returns one page of the ids of the projects directly under a folder or organization.
func (b *Bulk) ChildProjects(ctx context.Context, parent, pageToken string) (ids []string, nextPageToken string, err error) {
	page, err := listResources(ctx, b.client, parent, func() (*crm.ListProjectsResponse, error) {
		return b.client.crm.Projects.List().Parent(parent).PageSize(pageSize).PageToken(pageToken).Fields(projectListFields).Context(ctx).Do()
	})
	if err != nil {
		return nil, "", err
	}
	return b.rememberActive(page.Projects), page.NextPageToken, nil
}

// ChildFolders returns one page of the names of the folders directly under a folder or organization.
func (b *Bulk) ChildFolders(ctx context.Context, parent, pageToken string) (names []string, nextPageToken string, err error) {
	page, err := listResources(ctx, b.client, parent, func() (*crm.ListFoldersResponse, error) {
		return b.client.crm.Folders.List().Parent(parent).PageSize(pageSize).PageToken(pageToken).Fields(folderListFields).Context(ctx).Do()
	})
	if err != nil {
		return nil, "", err
	}
	for _, folder := range page.Folders {
		names = append(names, folder.Name)
	}
	return names, page.NextPageToken, nil
}

// listResources is call for one of Resource Manager's lists, which share a limit of their own.
func listResources[Page any](ctx context.Context, c *Client, parent string, request func() (*Page, error)) (*Page, error) {
	if err := c.limits.waitToListResources(ctx); err != nil {
		return nil, err
	}
	return call(ctx, c, parent, request)
}

// rememberActive keeps the active projects of a list, so that Project need not read them, and returns their ids.
func (b *Bulk) rememberActive(projects []*crm.Project) (ids []string) {
	for _, project := range projects {
		if project.State == "" || project.State == "ACTIVE" {
			b.listed.add(project)
			ids = append(ids, project.ProjectId)
		}
	}
	return ids
}
