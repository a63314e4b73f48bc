package googleapis

import (
	"testing"
	"time"
)

func TestOnlyResourceManagerAnswersForAProjectThatIsShutDown(t *testing.T) {
	const projects = "https://cloudresourcemanager.googleapis.com/v3/projects"
	w := newWorld(t, Hub{})
	w.must(w.SetProject(Project{ID: "prod", State: "DELETE_REQUESTED"}))
	w.clock.advance(time.Hour)
	w.must(w.SetProject(Project{ID: "prod", State: "DELETE_REQUESTED"}))

	project := w.get(projects + "/prod")
	w.want(project, "state", `"DELETE_REQUESTED"`)
	w.want(project, "parent", `"folders/42"`)
	w.want(project, "deleteTime", `"`+timestamp(w.clock.Now().Add(-time.Hour))+`"`)
	w.want(w.get(projects+"?parent=folders/42"), "projects", "null")
	w.wantError(w.call("GET", gke+"/clusters/web", ""), "403 PERMISSION_DENIED")
	w.wantError(w.call("POST", members+"?membershipId=web", webMember), "403 PERMISSION_DENIED")

	w.must(w.SetProject(Project{ID: "prod", State: "ACTIVE"}))
	w.want(w.get(projects+"/prod"), "deleteTime", "null")
	w.want(w.call("GET", gke+"/clusters/web", ""), "status", `"RUNNING"`)
}

func TestAProjectsStateIsChecked(t *testing.T) {
	if err := newWorld(t, Hub{}).SetProject(Project{ID: "prod", State: "DELETED"}); err == nil {
		t.Error("the state DELETED was accepted")
	}
}
