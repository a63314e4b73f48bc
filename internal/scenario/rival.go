package scenario

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"time"
)

// Rival is a tool that reads every member's spec for a feature and later writes them all back, as
// Terraform does. Whatever was written in between is undone.
type Rival struct {
	Project string    `json:"project" scenario:"required"`
	Feature string    `json:"feature" scenario:"required"`
	After   *Duration `json:"after,omitempty"`
}

func (w *World) startRival(r Rival) error {
	address := hubAPI + "projects/" + url.PathEscape(r.Project) + "/locations/global/features/" + url.PathEscape(r.Feature)
	if _, err := w.do(http.MethodGet, address, nil); err != nil {
		return err
	}
	var feature struct {
		MembershipSpecs map[string]json.RawMessage `json:"membershipSpecs"`
	}
	_, body := w.Sandbox.Google.Do(http.MethodGet, address, nil)
	if err := json.Unmarshal(body, &feature); err != nil {
		return err
	}
	members := map[string]string{}
	for name := range feature.MembershipSpecs {
		members[name] = w.uniqueID(name)
	}
	w.Sandbox.Clock.AfterFunc(r.After.or(30*time.Second), func() {
		maps.DeleteFunc(feature.MembershipSpecs, func(name string, _ json.RawMessage) bool { return w.uniqueID(name) != members[name] })
		if len(feature.MembershipSpecs) > 0 {
			_, _ = w.do(http.MethodPatch, address+"?updateMask=membershipSpecs", feature) // it can lose a race, as anyone can
		}
	})
	return nil
}

func (w *World) uniqueID(membership string) string {
	var m struct{ UniqueID string }
	_, body := w.Sandbox.Google.Do(http.MethodGet, hubAPI+membership, nil)
	_ = json.Unmarshal(body, &m) // a membership that is gone has no id
	return m.UniqueID
}
