package gcp

import (
	"context"

	crm "google.golang.org/api/cloudresourcemanager/v3"

	"github.com/fleet-enroller/enroller/enroll"
)

const (
	projectListFields = "nextPageToken,projects.name,projects.projectId,projects.parent,projects.state"
	folderListFields  = "nextPageToken,folders.name"
	// maxSingleProjectReads is how many projects a bulk read asks for one by one before it lists them all.
	maxSingleProjectReads = 5
)

// Project resolves a project's id or number.
func (b *Bulk) Project(ctx context.Context, ref string, withAncestors bool) (enroll.Project, error) {
	_, known := b.projects[ref]
	if !known && !b.searchedProjects && len(b.projects) >= maxSingleProjectReads {
		// The list only saves requests. If it fails or lacks the project, the project is read below.
		_, _ = b.VisibleProjects(ctx)
	}
	found, err := b.projects.get(ref, func() (*crm.Project, error) { return b.client.getProject(ctx, ref) })
	if err != nil {
		return enroll.Project{}, err
	}
	return b.client.toProject(ctx, found, withAncestors)
}

// ProjectID returns the id of a project that is given by id or by number.
func (b *Bulk) ProjectID(ctx context.Context, ref string) (string, error) {
	return projectID(ctx, b, ref)
}

// VisibleProjects returns the ids of all projects that the caller may see. With an error, it
// returns those that it had read until then.
func (b *Bulk) VisibleProjects(ctx context.Context) ([]string, error) {
	b.searchedProjects = true
	var ids []string
	search := b.client.crm.Projects.Search().PageSize(pageSize).PageToken(firstPage).Fields(projectListFields)
	err := eachPage(ctx, b.client, "", search, func(page *crm.SearchProjectsResponse) (string, error) {
		ids = append(ids, b.rememberActive(page.Projects)...)
		return page.NextPageToken, nil
	})
	return ids, err
}

// Children returns the ids of the projects, and the names of the folders, directly under a folder
// or organization. With an error, it returns those that it had read until then.
func (b *Bulk) Children(ctx context.Context, parent string) (projects, folders []string, err error) {
	listProjects := b.client.crm.Projects.List().Parent(parent).PageSize(pageSize).PageToken(firstPage).Fields(projectListFields)
	err = eachPage(ctx, b.client, parent, listProjects, func(page *crm.ListProjectsResponse) (string, error) {
		projects = append(projects, b.rememberActive(page.Projects)...)
		return page.NextPageToken, nil
	})
	if err != nil {
		return projects, nil, err
	}
	listFolders := b.client.crm.Folders.List().Parent(parent).PageSize(pageSize).PageToken(firstPage).Fields(folderListFields)
	err = eachPage(ctx, b.client, parent, listFolders, func(page *crm.ListFoldersResponse) (string, error) {
		for _, folder := range page.Folders {
			folders = append(folders, folder.Name)
		}
		return page.NextPageToken, nil
	})
	return projects, folders, err
}

// rememberActive keeps the active projects of a list, so that Project need not read them, and returns their ids.
func (b *Bulk) rememberActive(projects []*crm.Project) (ids []string) {
	for _, project := range projects {
		if project.State == "" || project.State == "ACTIVE" {
			b.projects[project.ProjectId] = readResult[*crm.Project]{value: project}
			ids = append(ids, project.ProjectId)
		}
	}
	return ids
}
