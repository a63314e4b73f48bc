package scenario

import (
	"encoding/json"
	"net/http"
	"strings"
)

// Edit is a person changing some fields of one member's spec, as gcloud does: read, change, write.
type Edit struct {
	Membership string `json:"membership" scenario:"required"`
	Feature    string `json:"feature" scenario:"required"`
	// Set gives the new values by dotted path, such as configSync.git.policyDir.
	Set map[string]any `json:"set" scenario:"required"`
}

func (w *World) edit(e Edit) (operation string, err error) {
	address := "https://gkehub.googleapis.com/v2/" + e.Membership + "/features/" + e.Feature
	var live struct{ Spec map[string]map[string]any }
	_, body := w.Sandbox.Google.Do(http.MethodGet, address, nil)
	_ = json.Unmarshal(body, &live) // with no spec yet, the edit is the whole spec
	spec := live.Spec[e.Feature]
	if spec == nil {
		spec = map[string]any{}
	}
	for path, value := range e.Set {
		block, keys := spec, strings.Split(path, ".")
		for _, key := range keys[:len(keys)-1] {
			child, ok := block[key].(map[string]any)
			if !ok {
				child = map[string]any{}
				block[key] = child
			}
			block = child
		}
		block[keys[len(keys)-1]] = value
	}
	return w.call(http.MethodPatch, address+"?updateMask=spec&allowMissing=true", map[string]any{"spec": map[string]any{e.Feature: spec}})
}
