package memberspec

import (
	"encoding/json"
	"testing"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// The tables are about Config Sync unless a row says otherwise.
var configSync = feature.Lookup("configmanagement")

// The fields that the tables use.
const (
	repo         = "configSync.git.syncRepo"
	dir          = "configSync.git.policyDir"
	branch       = "configSync.git.syncBranch" // the server fills in master
	proxy        = "configSync.git.httpsProxy"
	image        = "configSync.oci.syncRepo" // oci is the alternative to git
	enabled      = "configSync.enabled"
	preventDrift = "configSync.preventDrift"
	version      = "version"
)

// settings is a spec, written flat.
type settings map[feature.Path]any

func (s settings) spec() feature.Spec {
	if s == nil {
		return nil
	}
	spec := feature.Spec{}
	for path, value := range s {
		spec.Set(path, value)
	}
	return spec
}

func (s settings) fields() feature.Fields { return configSync.Fields(s.spec()) }

// given describes a Member. wanted, fleetDefault and live are W, D and L in docs/architecture.md.
type given struct {
	feature                          *feature.Definition
	wanted, fleetDefault, live       settings
	origin                           string
	memory                           Memory
	mayGetLateDefault, writeFinished bool
	joinedLately                     bool
}

func (g given) member() Member {
	m := Member{
		Feature:           g.feature,
		Wanted:            g.wanted.spec(),
		Default:           g.fleetDefault.spec(),
		Live:              g.live.spec(),
		Origin:            g.origin,
		Memory:            g.memory,
		MayGetLateDefault: g.mayGetLateDefault,
		JoinedLately:      g.joinedLately,
		WriteFinished:     g.writeFinished,
	}
	if m.Feature == nil {
		m.Feature = configSync
	}
	return m
}

// sent is a write of wanted over a fleet default, which may be nil. It has not been read back.
func sent(wanted, fleetDefault settings) Write {
	whole := configSync.Merge(fleetDefault.spec(), wanted.spec())
	return Write{Want: wanted.fields(), Spec: configSync.Fields(whole), Base: fleetDefault.fields(), Changed: wanted.fields().Paths()}
}

// landed is the same write once it has been read back.
func landed(wanted, fleetDefault settings) Write {
	w := sent(wanted, fleetDefault)
	w.Confirmed = true
	return w
}

// sentSync is a request to copy the fleet default. It has not been read back.
func sentSync(fleetDefault settings) Write {
	return Write{Sync: true, Spec: fleetDefault.fields(), Base: fleetDefault.fields()}
}

func weWrote(writes ...Write) Memory { return Memory{Writes: writes} }

func sawInherit(fleetDefault settings) Memory {
	return Memory{Inherited: fleetDefault.fields(), Base: fleetDefault.fields()}
}

// sso is an Identity Service spec with one sign-in method, which has the given secret field.
func sso(secretField, value string) settings {
	return settings{"authMethods": []any{
		map[string]any{"name": "sso", "oidcConfig": map[string]any{"clientId": "gke", secretField: value}},
	}}
}

// snapshot spells out a value, so that a later change to anything that it points at shows.
func snapshot(t *testing.T, value any) string {
	t.Helper()
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
