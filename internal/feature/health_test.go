package feature

import (
	"encoding/json"
	"testing"
	"time"
)

func TestReadState(t *testing.T) {
	const sync, mesh, controller, identity = "configmanagement", "servicemesh", "policycontroller", "identityservice"
	for _, c := range []struct {
		name, feature, code, details string
		health                       Health
		message                      string
	}{
		{"synced", sync, "OK", `{"configSyncState":{"syncState":{"code":"SYNCED"}}}`, Healthy, ""},
		{"still syncing under OK", sync, "OK", `{"configSyncState":{"syncState":{"code":"PENDING"}}}`, Pending, "overall"},
		{"installing", sync, "", `{"configSyncState":{"state":"CONFIG_SYNC_PENDING"}}`, Pending, "overall"},
		{"first sync error", sync, "OK", `{"configSyncState":{"syncState":{"code":"ERROR","errors":[{"errorMessage":"KNV2004"},{"errorMessage":"KNV1021"}]}}}`, Error, "KNV2004"},
		{"unauthorized", sync, "OK", `{"configSyncState":{"syncState":{"code":"UNAUTHORIZED"}}}`, Error, "overall"},
		{"operator error", sync, "OK", `{"operatorState":{"errors":[{"errorMessage":"no room"}]},"configSyncState":{"syncState":{"code":"SYNCED"}}}`, Error, "no room"},
		{"overall warning", sync, "WARNING", `{"configSyncState":{"syncState":{"code":"SYNCED"}}}`, Warning, "overall"},
		{"overall error", sync, "ERROR", `{}`, Error, "overall"},
		{"active", mesh, "OK", `{"controlPlaneManagement":{"state":"ACTIVE"},"dataPlaneManagement":{"state":"DISABLED"}}`, Healthy, ""},
		{"data plane behind", mesh, "OK", `{"controlPlaneManagement":{"state":"ACTIVE"},"dataPlaneManagement":{"state":"PROVISIONING","details":[{"details":"soon"}]}}`, Pending, "soon"},
		{"degraded", mesh, "OK", `{"controlPlaneManagement":{"state":"DEGRADED","details":[{"details":"One."},{"details":"Two."}]}}`, Warning, "One. Two."},
		{"worst wins", mesh, "OK", `{"conditions":[{"severity":"WARNING","details":"old"}],"controlPlaneManagement":{"state":"STALLED","details":[{"details":"stuck"}]}}`, Error, "stuck"},
		{"error condition", mesh, "OK", `{"conditions":[{"severity":"ERROR","details":"denied"}],"controlPlaneManagement":{"state":"ACTIVE"}}`, Error, "denied"},
		{"info condition", mesh, "OK", `{"conditions":[{"severity":"INFO","details":"note"}],"controlPlaneManagement":{"state":"ACTIVE"}}`, Healthy, ""},
		{"active", controller, "OK", `{"state":"ACTIVE"}`, Healthy, ""},
		{"updating", controller, "OK", `{"state":"UPDATING"}`, Pending, "overall"},
		{"component error", controller, "OK", `{"state":"ACTIVE","componentStates":{"admission":{"state":"ACTIVE"},"audit":{"state":"CLUSTER_ERROR","details":"crashing"}}}`, Error, "crashing"},
		{"failure", identity, "OK", `{"state":"ERROR","failureReason":"bad issuer"}`, Error, "bad issuer"},
		{"unknown state", controller, "", `{"state":"SOMETHING_NEW"}`, "", "overall"},
		{"undecodable", sync, "", `[]`, "", "overall"},
	} {
		t.Run(c.feature+"/"+c.name, func(t *testing.T) {
			got := Lookup(c.feature).ReadState(map[string]json.RawMessage{
				"state":   json.RawMessage(`{"code":"` + c.code + `","description":"overall","updateTime":"2026-01-05T09:00:00Z"}`),
				c.feature: json.RawMessage(c.details),
			})
			if got.Health != c.health || got.Message != c.message || !got.UpdatedAt.Equal(time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)) {
				t.Errorf("got %+v, want %q with message %q", got, c.health, c.message)
			}
		})
	}
	if got := Lookup(sync).ReadState(nil); got != (State{}) {
		t.Errorf("with no entry, got %+v", got)
	}
}
