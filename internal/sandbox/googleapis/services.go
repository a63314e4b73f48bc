package googleapis

import (
	"cmp"
	"maps"
	"strings"
)

// serviceTitles names the services that a list shows. Any other can still be
// read, enabled and disabled.
var serviceTitles = map[string]string{
	gkeService:                              "Kubernetes Engine API",
	hubService:                              "GKE Hub API",
	resourceService:                         "Cloud Resource Manager API",
	usageService:                            "Service Usage API",
	secretService:                           "Secret Manager API",
	"anthos.googleapis.com":                 "Anthos API",
	"anthosconfigmanagement.googleapis.com": "Anthos Config Management API",
	"anthosidentityservice.googleapis.com":  "Anthos Identity Service API",
	"anthospolicycontroller.googleapis.com": "Anthos Policy Controller API",
	"cloudbuild.googleapis.com":             "Cloud Build API",
	"cloudfunctions.googleapis.com":         "Cloud Functions API",
	"cloudscheduler.googleapis.com":         "Cloud Scheduler API",
	"eventarc.googleapis.com":               "Eventarc API",
	"firestore.googleapis.com":              "Cloud Firestore API",
	"gkeconnect.googleapis.com":             "GKE Connect API",
	"logging.googleapis.com":                "Cloud Logging API",
	"mesh.googleapis.com":                   "Mesh API",
	"meshconfig.googleapis.com":             "Mesh Configuration API",
	"pubsub.googleapis.com":                 "Cloud Pub/Sub API",
	"run.googleapis.com":                    "Cloud Run Admin API",
}

// disabledFor tells whether a service being off in the call's project stops it.
func (s *Server) disabledFor(r *request, service string) bool {
	return r.project.disabled[service] && (r.function || !s.instant)
}

func serviceDisabled(p *project, service string) *apiError {
	console := "https://console.developers.google.com/apis/api/" + service + "/overview?project=" + p.ID
	return fail(codePermissionDenied, "%s has not been used in project %s before or it is disabled. Enable it by visiting %s then retry. "+
		"If you enabled this API recently, wait a few minutes for the action to propagate to our systems and retry.",
		serviceTitles[service], p.ID, console).with(
		object{"@type": typePrefix + "google.rpc.Help", "links": []any{object{"description": "Google developers console API activation", "url": console}}},
		errorInfo("SERVICE_DISABLED", "googleapis.com", object{"consumer": "projects/" + p.Number, "service": service}),
	)
}

func (p *project) renderService(name string) object {
	state := "ENABLED"
	if p.disabled[name] {
		state = "DISABLED"
	}
	return object{
		"name": "projects/" + p.Number + "/services/" + name, "parent": "projects/" + p.Number, "state": state,
		"config": object{"name": name, "title": cmp.Or(serviceTitles[name], name)},
	}
}

func (s *Server) getService(r *request) (object, error) {
	return r.project.renderService(r.ids["services"]), nil
}

func (s *Server) listServices(r *request) (object, error) {
	filter := r.param("filter")
	if filter != "" && filter != "state:ENABLED" && filter != "state:DISABLED" {
		return nil, invalid("Invalid filter %q: the allowed filters are state:ENABLED and state:DISABLED.", filter)
	}
	all := map[string]object{}
	for name := range serviceTitles {
		all[name] = r.project.renderService(name)
	}
	for name := range r.project.disabled {
		all[name] = r.project.renderService(name)
	}
	maps.DeleteFunc(all, func(_ string, o object) bool { return filter != "" && filter != "state:"+textAt(o, "state") })
	return page(r, "services", 50, all, asIs)
}

func asIs(o object) object { return o }

func (s *Server) batchGetServices(r *request) (object, error) {
	names := r.query["names"]
	if len(names) > 30 {
		return nil, invalid("A single request can get a maximum of 30 services at a time.")
	}
	var services []any
	for _, name := range names {
		parent, service, ok := strings.Cut(strings.TrimPrefix(name, "projects/"), "/services/")
		if !ok || s.projects[parent] != r.project {
			return nil, invalid("The name %q must be like projects/%s/services/SERVICE.", name, r.project.Number)
		}
		services = append(services, r.project.renderService(service))
	}
	return sparse(object{"services": services}), nil
}

func (s *Server) enableService(r *request) (object, error) {
	return s.switchServices(r, "EnableService", false, r.ids["services"])
}

func (s *Server) disableService(r *request) (object, error) {
	return s.switchServices(r, "DisableService", true, r.ids["services"])
}

func (s *Server) batchEnableServices(r *request) (object, error) {
	var names []string
	for _, v := range listAt(r.body, "serviceIds") {
		name, _ := v.(string)
		names = append(names, name)
	}
	if len(names) == 0 || len(names) > 20 {
		return nil, invalid("A single request can enable from 1 to 20 services at a time.")
	}
	return s.switchServices(r, "BatchEnableServices", false, names...)
}

// switchServices turns services on or off, in an operation that is already done.
func (s *Server) switchServices(r *request, method string, disabled bool, names ...string) (object, error) {
	op := object{"name": "operations/acat.p2-" + r.project.Number + "-" + s.newUUID(), "done": true}
	fault := s.takeFault(r, true)
	if err := fault.operationError(); err != nil {
		return with(op, "error", err.status()), nil
	}
	var services []any
	for _, name := range names {
		if !fault.Ignore {
			r.project.disabled[name] = disabled
		}
		services = append(services, r.project.renderService(name))
	}
	response := object{"services": services}
	if r.ids["services"] != "" {
		response = object{"service": services[0]}
	}
	response["@type"] = typePrefix + "google.api.serviceusage.v1." + method + "Response"
	return with(op, "response", response), nil
}
