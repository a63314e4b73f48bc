package gcp

import (
	"context"
	"strings"

	crmv1 "google.golang.org/api/cloudresourcemanager/v1"
	crm "google.golang.org/api/cloudresourcemanager/v3"

	"github.com/fleet-enroller/enroller/enroll"
)

// Project resolves a project's id or number.
func (c *Client) Project(ctx context.Context, ref string, ancestors bool) (enroll.Project, error) {
	found, err := c.project(ctx, ref)
	if err != nil {
		return enroll.Project{}, err
	}
	return c.describe(ctx, found, ancestors)
}

func (c *Client) project(ctx context.Context, ref string) (*crm.Project, error) {
	return c.projects.get(ctx, ref, false, func() (*crm.Project, error) {
		return call(ctx, c, ref, func() (*crm.Project, error) {
			return c.crm.Projects.Get("projects/" + ref).Fields("name,projectId,parent").Context(ctx).Do()
		})
	})
}

func (c *Client) describe(ctx context.Context, found *crm.Project, ancestors bool) (_ enroll.Project, err error) {
	project := enroll.Project{ID: found.ProjectId, Number: strings.TrimPrefix(found.Name, "projects/")}
	if ancestors {
		project.Ancestors, err = c.lineage(ctx, found.Parent, project.ID)
	}
	return project, err
}

// lineage returns parent and what lies above it. Projects in one folder share the answer.
func (c *Client) lineage(ctx context.Context, parent, project string) ([]string, error) {
	if parent == "" {
		return nil, nil
	}
	if !strings.HasPrefix(parent, "folders/") {
		return []string{parent}, nil
	}
	return c.lineages.get(ctx, parent, false, func() ([]string, error) {
		chain := []string{parent}
		for name := parent; strings.HasPrefix(name, "folders/"); {
			folder, err := call(ctx, c, name, func() (*crm.Folder, error) { return c.crm.Folders.Get(name).Fields("parent").Context(ctx).Do() })
			if isKind(err, enroll.Denied) || isKind(err, enroll.Missing) {
				// Folders above our grant cannot be read, but a project's own ancestry can.
				return c.ancestorsOf(ctx, project)
			} else if err != nil {
				return nil, err
			}
			if name = folder.Parent; name != "" {
				chain = append(chain, name)
			}
		}
		return chain, nil
	})
}

func (c *Client) ancestorsOf(ctx context.Context, project string) ([]string, error) {
	service, err := c.ancestry()
	if err != nil {
		return nil, err
	}
	answer, err := call(ctx, c, project, func() (*crmv1.GetAncestryResponse, error) {
		return service.Projects.GetAncestry(project, &crmv1.GetAncestryRequest{}).Context(ctx).Do()
	})
	if err != nil {
		return nil, err
	}
	var chain []string
	for _, ancestor := range answer.Ancestor {
		if id := ancestor.ResourceId; id != nil && id.Type != "project" {
			chain = append(chain, id.Type+"s/"+id.Id)
		}
	}
	return chain, nil
}
