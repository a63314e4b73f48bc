package gcp

import (
	"context"
	"strings"
	"time"

	crmv1 "google.golang.org/api/cloudresourcemanager/v1"
	crm "google.golang.org/api/cloudresourcemanager/v3"

	"github.com/fleet-enroller/enroller/enroll"
)

// Project resolves a project's id or number.
func (c *Client) Project(ctx context.Context, ref string, withAncestors bool) (enroll.Project, error) {
	found, err := c.getProject(ctx, ref)
	if err != nil {
		return enroll.Project{}, err
	}
	return c.toProject(ctx, found, withAncestors)
}

// ProjectID returns the id of a project that is given by id or by number. Records spell projects by id.
func (c *Client) ProjectID(ctx context.Context, ref string) (string, error) {
	return projectID(ctx, c, ref)
}

type projectReader interface {
	Project(ctx context.Context, ref string, withAncestors bool) (enroll.Project, error)
}

// projectID makes a request only for a number. It does not check that an id exists.
func projectID(ctx context.Context, reader projectReader, ref string) (string, error) {
	if !isProjectNumber(ref) {
		return ref, nil
	}
	project, err := reader.Project(ctx, ref, false)
	return project.ID, err
}

func (c *Client) getProject(ctx context.Context, ref string) (*crm.Project, error) {
	return c.projects.get(ctx, ref, false, func() (*crm.Project, error) {
		return call(ctx, c, ref, func() (*crm.Project, error) {
			return c.crm.Projects.Get("projects/" + ref).Fields("name,projectId,parent,state,deleteTime").Context(ctx).Do()
		})
	})
}

func isShutDown(project *crm.Project) bool { return project.State == "DELETE_REQUESTED" }

// projectLifetime says how long an answer is reused. That a project is shut down can decide a delete, so that never is.
func projectLifetime(project *crm.Project) time.Duration {
	if isShutDown(project) {
		return 0
	}
	return projectTTL
}

func (c *Client) toProject(ctx context.Context, from *crm.Project, withAncestors bool) (enroll.Project, error) {
	project := enroll.Project{ID: from.ProjectId, Number: strings.TrimPrefix(from.Name, "projects/")}
	if isShutDown(from) {
		// No policy is matched against such a project, so it needs no ancestors.
		project.ShutDown = true
		project.ShutDownAt, _ = time.Parse(time.RFC3339, from.DeleteTime) // a missing time stays zero
		return project, nil
	}
	if !withAncestors {
		return project, nil
	}
	var err error
	project.Ancestors, err = c.ancestorsOf(ctx, from)
	return project, err
}

// ancestorsOf returns a project's parent and what lies above it. Projects in one folder share the answer.
func (c *Client) ancestorsOf(ctx context.Context, project *crm.Project) ([]string, error) {
	switch {
	case project.Parent == "":
		return nil, nil
	case !isFolder(project.Parent):
		return []string{project.Parent}, nil
	}
	return c.ancestors.get(ctx, project.Parent, false, func() ([]string, error) {
		chain, err := c.walkUpFolders(ctx, project.Parent)
		if isKind(err, enroll.Denied, enroll.Missing) {
			// Folders above our grant cannot be read, but a project's own ancestry can.
			return c.getAncestry(ctx, project.ProjectId)
		}
		return chain, err
	})
}

// walkUpFolders returns a folder and what lies above it, with one request for each folder.
func (c *Client) walkUpFolders(ctx context.Context, name string) ([]string, error) {
	chain := []string{name}
	for isFolder(name) {
		folder, err := call(ctx, c, name, func() (*crm.Folder, error) {
			return c.crm.Folders.Get(name).Fields("parent").Context(ctx).Do()
		})
		if err != nil {
			return nil, err
		}
		name = folder.Parent
		if name != "" {
			chain = append(chain, name)
		}
	}
	return chain, nil
}

// getAncestry asks Resource Manager v1, the only version that gives a project's whole ancestry.
func (c *Client) getAncestry(ctx context.Context, project string) ([]string, error) {
	service, err := c.crmV1()
	if err != nil {
		return nil, err
	}
	response, err := call(ctx, c, project, func() (*crmv1.GetAncestryResponse, error) {
		return service.Projects.GetAncestry(project, &crmv1.GetAncestryRequest{}).Context(ctx).Do()
	})
	if err != nil {
		return nil, err
	}
	var chain []string
	for _, ancestor := range response.Ancestor {
		if id := ancestor.ResourceId; id != nil && id.Type != "project" {
			chain = append(chain, id.Type+"s/"+id.Id)
		}
	}
	return chain, nil
}
