package googleapis

import (
	"strings"
	"testing"
	"time"
)

// stateWorld has one member, which has had a spec for a feature from the start, and is then written with another.
func stateWorld(t *testing.T, hub Hub, feature, before, after string) (w *world, url string) {
	w = newWorld(t, hub)
	url = webFeatures + "/" + feature
	w.given("POST", members+"?membershipId=web", webMember)
	w.given("POST", features+"?featureId="+feature, "")
	w.given("PATCH", url+upsert, `{"spec":{"`+feature+`":`+before+`}}`)
	w.do("PATCH", url+upsert, `{"spec":{"`+feature+`":`+after+`}}`)
	return w, url
}

func controllerSpec(settings string) string {
	return `{"policyControllerHubConfig":{` + settings + `}}`
}

func TestAStateFollowsItsSpec(t *testing.T) {
	const (
		syncOff = `{"configSync":{"enabled":false}}`
		syncOn  = `{"configSync":{"enabled":true,"git":{"policyDir":"prod"}}}`
		meshOff = `{"management":"MANAGEMENT_NOT_INSTALLED"}`

		syncState = "configSyncState.state"
		meshState = "controlPlaneManagement.state"
	)
	controllerOn := controllerSpec(`"installSpec":"INSTALL_SPEC_ENABLED"`)
	controllerOff := controllerSpec(`"installSpec":"INSTALL_SPEC_NOT_INSTALLED"`)
	for _, c := range []struct {
		name, feature, before, after, field string
		// want holds the overall code and the field at 30 seconds, at 100 and at 130.
		want string
	}{
		{"on", "configmanagement", syncOff, syncOn, syncState, "OK CONFIG_SYNC_NOT_INSTALLED, CONFIG_SYNC_PENDING, OK CONFIG_SYNC_INSTALLED"},
		{"off", "configmanagement", syncOn, syncOff, syncState, "CONFIG_SYNC_PENDING, CONFIG_SYNC_PENDING, OK CONFIG_SYNC_NOT_INSTALLED"},
		{"no source", "configmanagement", syncOn, `{"configSync":{"enabled":true}}`, "configSyncState.syncState.code", "PENDING, PENDING, OK NOT_CONFIGURED"},
		{"bad", "configmanagement", syncOn, strings.Replace(syncOn, "prod", "typo", 1), "membershipSpec.configSync.git.policyDir", "typo, typo, ERROR typo"},
		{"on", "servicemesh", meshOff, autoMesh, meshState, "OK DISABLED, PROVISIONING, OK ACTIVE"},
		{"data plane", "servicemesh", meshOff, autoMesh, "dataPlaneManagement.state", "OK DISABLED, FAILED_PRECONDITION, OK ACTIVE"},
		{"off", "servicemesh", autoMesh, meshOff, meshState, "DEPROVISIONING, DEPROVISIONING, OK DISABLED"},
		{"bad", "servicemesh", autoMesh, `{"configApi":"CONFIG_API_GATEWAY"}`, meshState, "PROVISIONING, PROVISIONING, ERROR FAILED_PRECONDITION"},
		{"on", "policycontroller", controllerOff, controllerOn, "state", "OK NOT_INSTALLED, INSTALLING, OK ACTIVE"},
		{"off", "policycontroller", controllerOn, controllerOff, "state", "DECOMMISSIONING, DECOMMISSIONING, OK NOT_INSTALLED"},
		{"bad", "policycontroller", controllerOn, controllerSpec(`"exemptableNamespaces":["typo"]`), "state", "UPDATING, UPDATING, ERROR CLUSTER_ERROR"},
		{"bad", "identityservice", `{}`, `{"authMethods":[{"name":"typo"}]}`, "state", "OK, , ERROR ERROR"},
	} {
		t.Run(c.feature+"/"+c.name, func(t *testing.T) {
			w, url := stateWorld(t, Hub{Unhealthy: []string{"typo|GATEWAY"}}, c.feature, c.before, c.after)
			var got []string
			for _, wait := range []time.Duration{30 * time.Second, 70 * time.Second, 30 * time.Second} {
				w.clock.advance(wait)
				v2, v1 := w.get(url), w.get(features+"/"+c.feature)
				got = append(got, strings.TrimSpace(textAt(v2, "state.state.code")+" "+textAt(v2, "state."+c.feature+"."+c.field)))
				w.want(v1, "membershipStates."+webKey, string(encode(v2["state"])))
				// What is served must itself fit Google's schemas.
				_, _, err := decode(encode(v2), "v2.MembershipFeature")
				w.must(err)
				_, _, err = decode(encode(v1), "v1.Feature")
				w.must(err)
			}
			if text := strings.Join(got, ", "); text != c.want {
				t.Errorf("got  %s\nwant %s", text, c.want)
			}
		})
	}
}

func TestWhenAStatesTimeMoves(t *testing.T) {
	for _, c := range []struct {
		name, states, settings string
		// want holds the state's minute and second after 21 seconds, 22, and 122. The write lands after two.
		want [3]string
	}{
		{"refreshed, though equal", "refreshed", `"logDeniesEnabled":true`, [3]string{"00:00", "00:22", "02:02"}},
		{"refreshed by default", "", `"logDeniesEnabled":true`, [3]string{"00:00", "00:22", "02:02"}},
		{"quiet and equal", "quiet", `"logDeniesEnabled":true`, [3]string{"00:00", "00:00", "00:00"}},
		{"quiet, and a part is added", "quiet", `"mutationEnabled":true`, [3]string{"00:00", "00:22", "02:02"}},
		{"quiet, and it fails", "quiet", `"exemptableNamespaces":["typo"]`, [3]string{"00:00", "00:22", "02:02"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w, url := stateWorld(t, Hub{States: c.states, Unhealthy: []string{"typo"}}, "policycontroller", controllerSpec(""), controllerSpec(c.settings))
			for i, wait := range []time.Duration{21 * time.Second, time.Second, 100 * time.Second} {
				w.clock.advance(wait)
				w.want(w.get(url), "state.state.updateTime", `"2026-01-01T00:`+c.want[i]+`Z"`)
			}
		})
	}
}

func TestAnUnknownStatesSettingIsRefused(t *testing.T) {
	_, err := New(Config{Clock: newWorld(t, Hub{}).clock, Hub: Hub{States: "silent"}})
	if err == nil || !strings.Contains(err.Error(), "use refreshed or quiet") {
		t.Errorf("got %v", err)
	}
}
