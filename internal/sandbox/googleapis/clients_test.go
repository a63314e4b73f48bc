package googleapis

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	gkehub "cloud.google.com/go/gkehub/apiv1beta1"
	"cloud.google.com/go/gkehub/apiv1beta1/gkehubpb"
	"github.com/googleapis/gax-go/v2/apierror"
	resourcemanager "google.golang.org/api/cloudresourcemanager/v3"
	"google.golang.org/api/container/v1"
	hubv1 "google.golang.org/api/gkehub/v1"
	hubv2 "google.golang.org/api/gkehub/v2"
	"google.golang.org/api/option"
	"google.golang.org/api/serviceusage/v1"
)

func (w *world) clientOptions() []option.ClientOption {
	server := httptest.NewServer(w.Function())
	w.t.Cleanup(server.Close)
	return []option.ClientOption{option.WithEndpoint(server.URL), option.WithHTTPClient(server.Client())}
}

func TestMembershipClient(t *testing.T) {
	w, ctx := newWorld(t, Hub{}), t.Context()
	client, err := gkehub.NewGkeHubMembershipRESTClient(ctx, w.clientOptions()...)
	w.must(err)
	create := &gkehubpb.CreateMembershipRequest{
		Parent: "projects/100/locations/europe-west4", MembershipId: "web", RequestId: requestID,
		Resource: &gkehubpb.Membership{
			InfrastructureType: gkehubpb.Membership_MULTI_CLOUD,
			Authority:          &gkehubpb.Authority{Issuer: gke + "/clusters/web"},
			Type: &gkehubpb.Membership_Endpoint{Endpoint: &gkehubpb.MembershipEndpoint{
				Type: &gkehubpb.MembershipEndpoint_GkeCluster{GkeCluster: &gkehubpb.GkeCluster{ResourceLink: webLink}},
			}},
		},
	}
	op, err := client.CreateMembership(ctx, create)
	w.must(err)
	name := "projects/fleet/locations/europe-west4/memberships/web"
	m, err := client.GetMembership(ctx, &gkehubpb.GetMembershipRequest{Name: name})
	w.must(err)
	if op.Done() || m.GetState().GetCode() != gkehubpb.MembershipState_CREATING {
		t.Errorf("at first: done %v, state %v", op.Done(), m.GetState())
	}
	w.clock.advance(5 * time.Second)
	m, err = op.Poll(ctx)
	w.must(err)
	metadata, err := op.Metadata()
	w.must(err)
	if m.GetState().GetCode() != gkehubpb.MembershipState_READY || metadata.GetTarget() != name ||
		m.GetAuthority().GetWorkloadIdentityPool() != "fleet.svc.id.goog" || m.GetInfrastructureType() != gkehubpb.Membership_MULTI_CLOUD {
		t.Errorf("at the end: %v, %v", m, metadata)
	}
	w.want(w.get(gke+"/clusters/web"), "fleet", `{"membership":"//gkehub.googleapis.com/`+name+`","preRegistered":true,"project":"100"}`)

	again, err := client.CreateMembership(ctx, create)
	w.must(err)
	if again.Name() != op.Name() {
		t.Errorf("a repeat started %s, want %s again", again.Name(), op.Name())
	}
	create.RequestId = ""
	var refusal *apierror.APIError
	if _, err := client.CreateMembership(ctx, create); !errors.As(err, &refusal) || refusal.Details().ResourceInfo.GetResourceName() != name {
		t.Errorf("a second create gave %v", err)
	}

	w.must(w.JoinMember("fleet", "global", "edge", map[string]string{"site": "a"}))
	var listed []string
	for m, err := range client.ListMemberships(ctx, &gkehubpb.ListMembershipsRequest{Parent: "projects/fleet/locations/-", PageSize: 1}).All() {
		w.must(err)
		listed = append(listed, lastSegment(m.GetName()))
	}
	if !slices.Equal(listed, []string{"web", "edge"}) {
		t.Errorf("listed %v", listed)
	}

	deletion, err := client.DeleteMembership(ctx, &gkehubpb.DeleteMembershipRequest{Name: name})
	w.must(err)
	w.clock.advance(5 * time.Second)
	w.must(deletion.Poll(ctx))
	w.want(w.get(gke+"/clusters/web"), "fleet", "null")

	w.must(w.SetProject(Project{ID: "fleet", DisabledServices: []string{hubService}}))
	_, err = client.GetMembership(ctx, &gkehubpb.GetMembershipRequest{Name: name})
	if !errors.As(err, &refusal) || refusal.Reason() != "SERVICE_DISABLED" || refusal.Metadata()["service"] != hubService {
		t.Errorf("with the API off: %v", err)
	}
}

func TestFeatureClients(t *testing.T) {
	w, ctx := newMeshWorld(t, Hub{}), t.Context()
	options := w.clientOptions()
	v1, err := hubv1.NewService(ctx, options...)
	w.must(err)
	v2, err := hubv2.NewService(ctx, options...)
	w.must(err)
	op, err := v2.Projects.Locations.Memberships.Features.Patch(webKey+"/features/servicemesh", &hubv2.MembershipFeature{
		Spec: &hubv2.FeatureSpec{Servicemesh: &hubv2.ServiceMeshSpec{Management: "MANAGEMENT_MANUAL"}},
	}).UpdateMask("spec").AllowMissing(true).Do()
	w.must(err)
	w.clock.advance(2 * time.Second)
	op, err = v2.Projects.Locations.Operations.Get(op.Name).Do()
	w.must(err)
	const name = "projects/fleet/locations/global/features/servicemesh"
	f, err := v1.Projects.Locations.Features.Get(name).Do()
	w.must(err)
	if got := string(encode(f.MembershipSpecs)); !op.Done || got != `{"`+webKey+`":{"mesh":`+manualMesh+`,"origin":{"type":"USER"}}}` {
		t.Errorf("done %v, specs %s", op.Done, got)
	}
	f, err = v1.Projects.Locations.Features.Get(name).Fields("fleetDefaultMemberConfig", "resourceState/state").Do()
	w.must(err)
	if got := string(encode(f)); got != `{"fleetDefaultMemberConfig":{"mesh":`+autoMesh+`},"resourceState":{"state":"ACTIVE"}}` {
		t.Errorf("partial response %s", got)
	}
}

func TestClusterAndProjectClients(t *testing.T) {
	w, ctx := newWorld(t, Hub{}), t.Context()
	options := w.clientOptions()
	clusters, err := container.NewService(ctx, options...)
	w.must(err)
	op, err := clusters.Projects.Zones.Clusters.Update("200", "europe-west4-a", "web", &container.UpdateClusterRequest{
		Update: &container.ClusterUpdate{DesiredMasterVersion: "1.34"},
	}).Do()
	w.must(err)
	w.clock.advance(2 * time.Minute)
	op, err = clusters.Projects.Locations.Operations.Get("projects/prod/locations/europe-west4-a/operations/" + op.Name).Do()
	w.must(err)
	list, err := clusters.Projects.Locations.Clusters.List("projects/prod/locations/-").Do()
	w.must(err)
	if c := list.Clusters[0]; op.Status != "DONE" || c.CurrentMasterVersion != "1.34.9-gke.1200000" || len(c.Id) != 64 || len(c.NodePools[0].Config.OauthScopes) == 0 {
		t.Errorf("operation %s, cluster %s", op.Status, encode(c))
	}
	if got := w.Calls()[1]; got.URL != gke+"/operations/"+op.Name+"?alt=json&prettyPrint=false" || got.Status != http.StatusOK {
		t.Errorf("logged %+v", got)
	}

	resources, err := resourcemanager.NewService(ctx, options...)
	w.must(err)
	projects, err := resources.Projects.List().Parent("folders/42").Do()
	w.must(err)
	folder, err := resources.Folders.Get("folders/42").Do()
	w.must(err)
	if len(projects.Projects) != 1 || projects.Projects[0].Name != "projects/200" || folder.Parent != "organizations/1" {
		t.Errorf("projects %s, folder %s", encode(projects), encode(folder))
	}

	usage, err := serviceusage.NewService(ctx, options...)
	w.must(err)
	const mesh = "projects/fleet/services/mesh.googleapis.com"
	_, err = usage.Services.Disable(mesh, &serviceusage.DisableServiceRequest{}).Do()
	w.must(err)
	got, err := usage.Services.BatchGet("projects/fleet").Names(mesh, "projects/100/services/"+hubService).Do()
	w.must(err)
	if got.Services[0].State != "DISABLED" || got.Services[1].State != "ENABLED" {
		t.Errorf("services %s", encode(got))
	}
}
