package googleapis

import (
	"testing"
	"time"
)

func TestHarmed(t *testing.T) {
	const setAuto = `{"spec":{"servicemesh":` + autoMesh + `}}`
	type write struct {
		byFunction        bool
		method, url, body string
		then              time.Duration
	}
	bad := func(then time.Duration) write {
		return write{byFunction: true, method: "PATCH", url: webMesh + upsert, body: setAuto, then: then}
	}
	repair := write{method: "PATCH", url: webMesh + upsert, body: setManual, then: time.Hour}
	for name, c := range map[string]struct {
		writes []write
		want   int
	}{
		"the state has not turned yet": {writes: []write{bad(121 * time.Second)}, want: 0},
		"the state has turned":         {writes: []write{bad(122 * time.Second)}, want: 1},
		"repaired in time":             {writes: []write{bad(time.Minute), repair}, want: 0},
		"repaired too late":            {writes: []write{bad(time.Hour), repair}, want: 1},
		"one member, twice":            {writes: []write{bad(time.Hour), repair, bad(time.Hour)}, want: 1},
		"the membership went in time":  {writes: []write{bad(time.Minute), {method: "DELETE", url: members + "/web", then: time.Hour}}, want: 0},
		"the membership went too late": {writes: []write{bad(time.Hour), {method: "DELETE", url: members + "/web", then: time.Hour}}, want: 1},
		"the feature went in time":     {writes: []write{bad(time.Minute), {method: "DELETE", url: features + "/servicemesh", then: time.Hour}}, want: 0},
		"someone else's bad spec":      {writes: []write{{method: "PATCH", url: webMesh + upsert, body: setAuto, then: time.Hour}}, want: 0},
		"a healthy spec":               {writes: []write{{byFunction: true, method: "PATCH", url: webMesh + upsert, body: setManual, then: time.Hour}}, want: 0},
		"synced to a bad default":      {writes: []write{{byFunction: true, method: "PATCH", url: meshSpecs, body: syncToDefault, then: time.Hour}}, want: 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newMeshWorld(t, Hub{Unhealthy: []string{"AUTOMATIC"}})
			for _, next := range c.writes {
				send := w.do
				if next.byFunction {
					send = w.call
				}
				w.want(send(next.method, next.url, next.body), "error", "null")
				w.clock.advance(next.then)
			}
			if got := w.Harmed(); got != c.want {
				t.Errorf("harmed = %d, want %d", got, c.want)
			}
		})
	}
}
