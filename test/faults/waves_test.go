package faults

import (
	"strings"
	"time"
)

// liveRevision is a policy's text that went live, and the state of its rollout.
type liveRevision struct {
	text   string
	number int64
	liveAt time.Time
	status map[string]any
}

func (w *watch) revisions() (all []liveRevision) {
	list := func(path string) map[string]map[string]any {
		return w.world.Sandbox.Firestore.List(w.world.Config.Project, w.world.Config.Database, path)
	}
	for id, status := range list("policyStatus") {
		for _, doc := range list("policyStatus/" + id + "/revisions") {
			all = append(all, liveRevision{doc["document"].(string), doc["number"].(int64), doc["liveAt"].(time.Time), status})
		}
	}
	return all
}

// checkWave counts the existing clusters that a revision is written to. Each revision has a directory
// of its own, so the write itself shows which one it is, whatever the function's records say.
func (w *watch) checkWave(member, directory string) {
	var m membership
	var c cluster
	if !strings.HasPrefix(directory, "policy-") || !w.get(hub+member, &m) {
		return
	}
	who, created := m.UniqueID, m.CreateTime
	if m.link() != "" {
		if !w.get(gke+strings.TrimPrefix(m.link(), "//container.googleapis.com/"), &c) {
			return
		}
		who, created = c.ID, c.CreateTime
	}
	for _, revision := range w.revisions() {
		if !strings.Contains(revision.text, `"`+directory+`"`) {
			continue
		}
		rollout := revision.status["rollout"].(map[string]any)
		completed, _ := rollout["completed"].(map[string]any)
		last, _ := completed["revision"].(int64)
		isNew := !created.Before(revision.liveAt.Truncate(time.Second))
		switch {
		case revision.number <= last:
		case isNew && completed["enforced"] != true:
		default:
			w.checkCount(revision, directory, who, rollout)
		}
		return
	}
	w.fail("writing %s to %s, which no live revision has", directory, member)
}

func (w *watch) checkCount(revision liveRevision, directory, who string, rollout map[string]any) {
	if w.given[directory] == nil {
		w.given[directory] = map[string]bool{}
	}
	w.given[directory][who] = true
	// Once a rollout has been replaced, the status no longer shows how far its waves had got.
	if revision.status["liveRevision"] != revision.number || !rollout["startedAt"].(time.Time).Equal(revision.liveAt) {
		return
	}
	n, reached := len(w.given[directory]), int(rollout["reached"].(int64))
	if n > reached {
		w.fail("%s has reached %d existing clusters, and its waves %d", directory, n, reached)
	}
}
