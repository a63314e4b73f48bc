package faults

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

const meshOff = "MANAGEMENT_NOT_INSTALLED"

// fields is a spec by dotted path.
type fields map[string]string

func (f fields) nested() map[string]any {
	out := map[string]any{}
	for path, value := range f {
		block, keys := out, strings.Split(path, ".")
		for _, key := range keys[:len(keys)-1] {
			if block[key] == nil {
				block[key] = map[string]any{}
			}
			block = block[key].(map[string]any)
		}
		block[keys[len(keys)-1]] = value
	}
	return out
}

func flatten(block map[string]any) fields {
	out := fields{}
	for key, value := range block {
		if child, ok := value.(map[string]any); ok {
			for path, text := range flatten(child) {
				out[key+"."+path] = text
			}
		} else {
			out[key] = fmt.Sprint(value)
		}
	}
	return out
}

func (f fields) has(want fields) bool {
	for path, value := range want {
		if f[path] != value {
			return false
		}
	}
	return true
}

// turnsOff reports whether a policy's fields turn their feature off.
func (f fields) turnsOff() bool { return f[enabled] == "false" || f["management"] == meshOff }

// runs reports whether a member's spec has its feature on, or leaves it to the cluster's owner.
func (f fields) runs() bool {
	return f[enabled] == "true" || f[address] != "" || (f["management"] != "" && !f.turnsOff())
}

func (f fields) by(path, who string) bool { return strings.Contains(f[path], who+"-") }

type cluster struct {
	ID, SelfLink, Name string
	CreateTime         time.Time
	ResourceLabels     map[string]string
	Fleet              struct{ Membership string }
}

func (c cluster) project() string { return strings.Split(c.SelfLink, "/")[5] }

func (c cluster) link() string {
	return "//container.googleapis.com/" + place{project: c.project(), name: c.Name}.path()
}

type membership struct {
	Name, UniqueID string
	CreateTime     time.Time
	Labels         map[string]string
	Authority      struct{ Issuer string }
	Endpoint       struct {
		GkeCluster struct {
			ResourceLink   string
			ClusterMissing bool
		}
	}
}

func (m membership) link() string { return m.Endpoint.GkeCluster.ResourceLink }

func (m membership) ours() bool { return m.Labels["fleet-enroller-cluster-id"] != "" }

func (m membership) inFleet() bool { return strings.HasPrefix(m.Name, "projects/fleet/") }

// key is the membership without its project, which Hub spells in two ways.
func key(name string) string {
	_, rest, _ := strings.Cut(name, "/locations/")
	return rest
}

type memberSpec struct {
	fields
	origin string
}

// world is the sandbox as Google's APIs show it, with the records.
type world struct {
	clusters    []cluster
	memberships []membership
	specs       map[string]map[string]memberSpec // by feature, then by membership key
	defaults    map[string]fields
	records     map[string]record
}

type record struct {
	State, Reason, Message, Fix, ClusterID string
	Membership                             struct{ Name, Outcome string }
	Features                               map[string]struct{ Outcome, Reason string }
}

func convert[T any](from any) (to T) {
	text, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(text, &to)
	}
	if err != nil {
		panic(err)
	}
	return to
}

var v1Keys = map[string]string{configSync: configSync, mesh: "mesh"}

func look(w *scenario.World) world {
	snapshot := w.Sandbox.Google.Snapshot()
	seen := world{
		clusters: convert[[]cluster](snapshot.Clusters), memberships: convert[[]membership](snapshot.Memberships),
		records: convert[map[string]record](w.Sandbox.Firestore.List(w.Config.Project, w.Config.Database, "clusters")),
		specs:   map[string]map[string]memberSpec{}, defaults: map[string]fields{},
	}
	for _, f := range convert[[]struct {
		Name                     string
		FleetDefaultMemberConfig map[string]map[string]any
		MembershipSpecs          map[string]map[string]map[string]any
	}](snapshot.Features) {
		name := f.Name[strings.LastIndex(f.Name, "/")+1:]
		seen.defaults[name], seen.specs[name] = flatten(f.FleetDefaultMemberConfig[v1Keys[name]]), map[string]memberSpec{}
		for member, spec := range f.MembershipSpecs {
			seen.specs[name][key(member)] = memberSpec{flatten(spec[v1Keys[name]]), flatten(spec["origin"])["type"]}
		}
	}
	return seen
}
