package doctor

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	crm "google.golang.org/api/cloudresourcemanager/v3"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/gcp"
	"github.com/fleet-enroller/enroller/internal/sweep"
)

// otherFleetAPIs are those that Google also lists for a fleet's project. Enrollment does not call them there.
var otherFleetAPIs = []string{"cloudresourcemanager.googleapis.com", "container.googleapis.com", "gkeconnect.googleapis.com", "iam.googleapis.com"}

func (e *exam) checkAPIs(ctx context.Context, n *needs) {
	const check = "APIs"
	if n.clusters {
		n.apis["container.googleapis.com"] = true
	}
	var advised []string
	if n.fleet {
		n.apis["gkehub.googleapis.com"] = true
		advised = slices.DeleteFunc(slices.Clone(otherFleetAPIs), func(api string) bool { return n.apis[api] })
	}
	needed := slices.Sorted(maps.Keys(n.apis))
	all := slices.Concat(needed, advised)
	enabled, err := e.enabledAmong(ctx, n.Number, all)
	if err != nil {
		e.unread(check, n.ID, "which APIs are enabled", err)
		return
	}
	isEnabled := func(api string) bool { return enabled[api] }
	needed = slices.DeleteFunc(needed, isEnabled)
	advised = slices.DeleteFunc(advised, isEnabled)
	if len(needed) > 0 {
		e.report(Problem, check, n.ID, "Not enabled: "+strings.Join(needed, ", ")+".", enable(n.ID, needed...))
	}
	if len(advised) > 0 {
		e.report(Warning, check, n.ID, "Google lists these for a fleet's project, and they are not enabled: "+strings.Join(advised, ", ")+".", enable(n.ID, advised...))
	}
	if len(needed)+len(advised) == 0 {
		e.report(OK, check, n.ID, "Enabled: "+strings.Join(all, ", ")+".", "")
	}
}

func (e *exam) enabledAmong(ctx context.Context, projectNumber string, apis []string) (map[string]bool, error) {
	parent := "projects/" + projectNumber
	var names []string
	for _, api := range apis {
		names = append(names, parent+"/services/"+api)
	}
	answer, err := e.usage.Services.BatchGet(parent).Names(names...).Context(ctx).Do()
	if err != nil {
		return nil, err
	}
	enabled := map[string]bool{}
	for _, service := range answer.Services {
		enabled[path.Base(service.Name)] = service.State == "ENABLED"
	}
	return enabled, nil
}

func enable(project string, apis ...string) string {
	return "gcloud services enable " + strings.Join(apis, " ") + " --project=" + project
}

// checkQuotaProject reports an API that is off in another project than the one whose clusters were listed.
func (e *exam) checkQuotaProject(listed enroll.Project, listErr error) {
	if fault := sweep.ServiceOffInQuotaProject(listed, listErr); fault != nil {
		e.report(Problem, "APIs", fault.Project, "No clusters can be listed, since "+fault.Service+" is not enabled in the quota project.", enable(fault.Project, fault.Service))
	}
}

// checkAgents looks for the grants that let another project's fleet reach this project's clusters.
func (e *exam) checkAgents(ctx context.Context, n *needs) {
	const check = "service agents"
	if len(n.joins) == 0 {
		return
	}
	request := &crm.GetIamPolicyRequest{Options: &crm.GetPolicyOptions{RequestedPolicyVersion: 3}}
	iam, err := e.crm.Projects.GetIamPolicy("projects/"+n.ID, request).Context(ctx).Do()
	if err != nil {
		e.unread(check, n.ID, "its IAM policy", err)
		return
	}
	for _, fleet := range slices.Sorted(maps.Keys(n.joins)) {
		grants := [][2]string{{"gkehub", "roles/gkehub.serviceAgent"}, {"gkehub", "roles/gkehub.crossProjectServiceAgent"}}
		if n.joins[fleet] {
			grants = append(grants, [2]string{"servicemesh", "roles/anthosservicemesh.serviceAgent"})
		}
		for _, grant := range grants {
			agent, role := fmt.Sprintf("service-%s@gcp-sa-%s.iam.gserviceaccount.com", fleet, grant[0]), grant[1]
			var always, conditional bool
			for _, b := range iam.Bindings {
				if b.Role == role && slices.Contains(b.Members, "serviceAccount:"+agent) {
					always, conditional = always || b.Condition == nil, true
				}
			}
			switch {
			case always:
				e.report(OK, check, n.ID, agent+" has "+role+".", "")
			case conditional:
				e.report(NotChecked, check, n.ID, agent+" has "+role+" only under a condition, which was not evaluated.", "")
			default:
				e.report(Problem, check, n.ID, agent+" lacks "+role+" on the project. A grant inherited from a folder or the organization would also do, and does not show here.",
					binding("projects/"+n.ID, agent, role))
			}
		}
	}
}

// checkQuota warns from 80%. Google does not say whether the regional quota is for each region, so
// only a full region is a problem, and the regions' sum is at most a warning.
func (e *exam) checkQuota(ctx context.Context, n *needs) {
	if !n.fleet {
		return
	}
	roster, err := e.bulk.Roster(ctx, n.ID, false)
	if err != nil {
		e.unread("quota", n.ID, "the fleet's memberships", err)
		return
	}
	counts := map[string]int{}
	for _, m := range roster.All() {
		counts[m.Name.Location]++
	}
	const caveat = " A raised quota cannot be read here."
	fix := "gcloud beta quotas info list --service=gkehub.googleapis.com --project=" + n.ID
	raise := " Raise it under IAM & Admin > Quotas; the command shows the quota in effect."
	before, regional := len(e.findings), len(roster.All())-counts["global"]
	for _, location := range slices.Sorted(maps.Keys(counts)) {
		count, limit := counts[location], gcp.DefaultMembershipQuota(location)
		message := fmt.Sprintf("%d memberships in %s, against a default quota of %d.", count, location, limit) + caveat
		switch {
		case count > limit:
			e.report(NotChecked, "quota", n.ID, message+" This one must have been raised.", fix)
		case count == limit:
			e.report(Problem, "quota", n.ID, message+raise, fix)
		case count*5 >= limit*4:
			e.report(Warning, "quota", n.ID, message+raise, fix)
		}
	}
	if len(e.findings) > before {
		return
	}
	message := fmt.Sprintf("%d global and %d regional memberships, against default quotas of %d and %d.", counts["global"], regional, gcp.GlobalMembershipQuota, gcp.RegionalMembershipQuota) + caveat
	if regional*5 >= gcp.RegionalMembershipQuota*4 {
		e.report(Warning, "quota", n.ID, message+" The regional quota may count all regions together."+raise, fix)
	} else {
		e.report(OK, "quota", n.ID, message, "")
	}
}
