package gcp

import (
	"context"
	"encoding/json"
	"path"

	hubv1 "google.golang.org/api/gkehub/v1"
	hubv2 "google.golang.org/api/gkehub/v2"
	"google.golang.org/api/googleapi"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

const (
	featureFields = "name,resourceState,fleetDefaultMemberConfig"
	memberFields  = "membershipSpecs,membershipStates,unreachable"
)

// rawFeature is a v1 Feature.
type rawFeature struct {
	Name                     string
	ResourceState            struct{ State string }
	FleetDefaultMemberConfig map[string]feature.Spec
	MembershipSpecs          map[string]rawSpec
	MembershipStates         map[string]map[string]json.RawMessage
	Unreachable              []string
}

func (f rawFeature) fleetFeature(def *feature.Definition) enroll.FleetFeature {
	return enroll.FleetFeature{State: f.ResourceState.State, Default: f.FleetDefaultMemberConfig[def.V1Key]}
}

// rawSpec is a member's entry in v1 or v2: the feature's settings under its key, and origin.
type rawSpec map[string]feature.Spec

func (s rawSpec) member(key string, state feature.State) enroll.MemberFeature {
	return enroll.MemberFeature{Spec: s[key], Origin: s["origin"].Text("type"), State: state}
}

func featureName(fleet string, name feature.Name) string {
	return "projects/" + fleet + "/locations/global/features/" + string(name)
}

// FleetFeatures lists a fleet's features with their defaults, but without their members.
func (c *Client) FleetFeatures(ctx context.Context, fleet string, fresh bool) (map[feature.Name]enroll.FleetFeature, error) {
	return c.features.get(ctx, fleet, fresh, func() (map[feature.Name]enroll.FleetFeature, error) {
		found := map[feature.Name]enroll.FleetFeature{}
		err := c.eachFeature(ctx, fleet, featureFields, func(def *feature.Definition, f rawFeature) error {
			found[def.Name] = f.fleetFeature(def)
			return nil
		})
		return found, err
	})
}

func (c *Client) eachFeature(ctx context.Context, fleet, fields string, visit func(*feature.Definition, rawFeature) error) error {
	for token := ""; ; {
		ctx, body := keepRaw(ctx)
		page, err := call(ctx, c, fleet, func() (*hubv1.ListFeaturesResponse, error) {
			list := c.hub.Projects.Locations.Features.List("projects/" + fleet + "/locations/global")
			if token != "" {
				list.PageToken(token)
			}
			return list.Fields(googleapi.Field("nextPageToken,resources(" + fields + ")")).Context(ctx).Do()
		})
		if err != nil {
			return err
		}
		var decoded struct{ Resources []rawFeature }
		if err := body.decode(&decoded); err != nil {
			return err
		}
		for _, f := range decoded.Resources {
			if def := feature.Lookup(path.Base(f.Name)); def != nil {
				if err := visit(def, f); err != nil {
					return err
				}
			}
		}
		if token = page.NextPageToken; token == "" {
			return nil
		}
	}
}

// MemberFeatures lists one member's specs through v2.
func (c *Client) MemberFeatures(ctx context.Context, name enroll.MembershipName) (map[feature.Name]enroll.MemberFeature, error) {
	found := map[feature.Name]enroll.MemberFeature{}
	for token := ""; ; {
		ctx, body := keepRaw(ctx)
		page, err := call(ctx, c, name.Fleet, func() (*hubv2.ListMembershipFeaturesResponse, error) {
			list := c.hubV2.Projects.Locations.Memberships.Features.List(name.String())
			if token != "" {
				list.PageToken(token)
			}
			return list.Context(ctx).Do()
		})
		if err != nil {
			return nil, err
		}
		if len(page.Unreachable) > 0 {
			return nil, incomplete("member features", name.Fleet, page.Unreachable)
		}
		var decoded struct {
			MembershipFeatures []struct {
				Name  string
				Spec  rawSpec
				State map[string]json.RawMessage
			}
		}
		if err := body.decode(&decoded); err != nil {
			return nil, err
		}
		for _, f := range decoded.MembershipFeatures {
			if def := feature.Lookup(path.Base(f.Name)); def != nil {
				found[def.Name] = f.Spec.member(string(def.Name), def.ReadState(f.State))
			}
		}
		if token = page.NextPageToken; token == "" {
			return found, nil
		}
	}
}

// MemberFeatureV1 finds one member's spec among all of a feature's.
func (c *Client) MemberFeatureV1(ctx context.Context, name enroll.MembershipName, f feature.Name) (enroll.MemberFeature, error) {
	ctx, body := keepRaw(ctx)
	_, err := call(ctx, c, name.Fleet, func() (*hubv1.Feature, error) {
		return c.hub.Projects.Locations.Features.Get(featureName(name.Fleet, f)).Fields(memberFields).Context(ctx).Do()
	})
	if err != nil {
		return enroll.MemberFeature{}, err
	}
	var decoded rawFeature
	if err := body.decode(&decoded); err != nil {
		return enroll.MemberFeature{}, err
	}
	members, err := decoded.members(feature.Lookup(string(f)), name.Fleet)
	return members[name], err
}

// members returns a feature's entries. Their keys come back with the project's number, so only
// location and id are taken from them.
func (f rawFeature) members(def *feature.Definition, fleet string) (map[enroll.MembershipName]enroll.MemberFeature, error) {
	if len(f.Unreachable) > 0 {
		return nil, incomplete(string(def.Name)+" specs", fleet, f.Unreachable)
	}
	members := make(map[enroll.MembershipName]enroll.MemberFeature, len(f.MembershipSpecs))
	for key, spec := range f.MembershipSpecs {
		name, err := enroll.ParseMembership(key)
		if err != nil {
			return nil, err
		}
		name.Fleet = fleet
		members[name] = spec.member(def.V1Key, def.ReadState(f.MembershipStates[key]))
	}
	return members, nil
}
