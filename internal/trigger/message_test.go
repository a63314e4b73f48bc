package trigger

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/enroll"
)

func TestMessages(t *testing.T) {
	person := func(dryRun bool) enroll.Request {
		return enroll.Request{Trigger: "re-trigger", Retrigger: byMessageID, DryRun: dryRun}
	}
	web := func(dryRun bool) Work {
		work := Work{Kind: Cluster, Request: person(dryRun)}
		work.Request.Target.Cluster = enroll.ClusterName{Project: "200", Location: "us-east1", Name: "web"}
		return work
	}
	for _, c := range []struct {
		data       string
		attributes map[string]string
		want       Work
	}{
		{"200/us-east1/web\n", nil, web(false)},
		{`"gke_200_us-east1_web"`, map[string]string{"googclient_traceparent": "x"}, web(false)},
		{"\uFEFF" + `{"cluster": "200/us-east1/web", "dry_run": "True"}`, nil, web(true)},
		{"200/us-east1/web", map[string]string{"dryRun": "true"}, web(true)},
		{"", map[string]string{"cluster": "200/us-east1/web"}, web(false)},
		{`{"project": 200, "all": false}`, nil, Work{Kind: Bulk, Project: "200", Request: person(false)}},
		{`{"policy": "prod", "dryRun": true}`, nil, Work{Kind: Bulk, Policy: "prod", Request: person(true)}},
		{"", map[string]string{"all": "true"}, Work{Kind: Bulk, Request: person(false)}},
		{`{"tick": true}`, nil, Work{Kind: Tick}},
	} {
		if diff := cmp.Diff(c.want, fromMessage([]byte(c.data), c.attributes)); diff != "" {
			t.Errorf("%q %v:\n%s", c.data, c.attributes, diff)
		}
	}
}

func TestMessagesThatMakeNoSense(t *testing.T) {
	for _, c := range []struct {
		data       string
		attributes map[string]string
		why        string
	}{
		{"", nil, "names 0 things"},
		{`{"all": false}`, nil, "names 0 things"},
		{`{"all": true, "project": "acme"}`, nil, "names 2 things"},
		{`{"cluster": "a/b/c", "features": {}}`, nil, "cannot carry settings"},
		{"a/b/c", map[string]string{"fleet": "other"}, "cannot carry settings"},
		{"a/b/c", map[string]string{"dryRn": "true"}, `unknown key "dryRn"`},
		{`{"all": true, "dryRun": "maybe"}`, nil, "true or false"},
		{"a/b/c", map[string]string{"cluster": "a/b/d"}, "twice"},
		{`{"cluster": `, nil, "not valid JSON"},
		{"web", nil, "PROJECT/LOCATION/NAME"},
		{`{"policy": "a/b"}`, nil, "not a policy's id"},
		{"\xff\xfe", nil, "not text"},
	} {
		if got := fromMessage([]byte(c.data), c.attributes); got.Kind != Reject || !strings.Contains(got.Why, c.why) {
			t.Errorf("%q %v gave %+v, want a rejection with %q", c.data, c.attributes, got, c.why)
		}
	}
}
