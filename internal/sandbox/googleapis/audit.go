package googleapis

import "strings"

const (
	userPrincipal     = "user@example.com"
	functionPrincipal = "fleet-enroller@example-project.iam.gserviceaccount.com"
)

func (s *Server) auditing() bool { return s.audit != nil && !s.instant }

// auditFirst logs the start of an operation, with its caller and request.
func (s *Server) auditFirst(op *operation, r *request) {
	if !s.auditing() {
		return
	}
	payload := callPayload(op, r)
	if op.service == gkeService {
		payload["response"] = with(op.render(), "@type", typePrefix+"google.container.v1alpha1.Operation")
	}
	s.emit(op, "first", payload)
}

// auditLast logs the end of an operation. Google leaves out caller and request.
func (s *Server) auditLast(op *operation) {
	if !s.auditing() {
		return
	}
	payload := overlay(object{"status": object{}}, object{"status": op.err.status()})
	if op.service == gkeService {
		payload["metadata"] = object{"operationType": op.kind}
	}
	s.emit(op, "last", payload)
}

// auditRefusal logs a call that started no operation.
func (s *Server) auditRefusal(op *operation, r *request) {
	if s.auditing() {
		s.emit(op, "", with(callPayload(op, r), "status", op.err.status()))
	}
}

// auditByGoogle logs a change that another Google service made to a membership.
func (s *Server) auditByGoogle(method string, m *membership) {
	if !s.auditing() {
		return
	}
	op := &operation{
		service: hubService, version: "v1", project: m.fleet, location: m.location,
		target: m.name(), method: method, id: s.newOperationID(),
	}
	s.emit(op, "first", object{"authenticationInfo": object{"principalEmail": m.fleet.agent("gkehub")}})
	s.auditLast(op)
}

func callPayload(op *operation, r *request) object {
	principal := userPrincipal
	if r.function {
		principal = functionPrincipal
	}
	// Hub's entries here leave out the resource, since a spec can hold secrets.
	request := sparse(object{
		"@type":      typePrefix + "google.cloud.gkehub." + op.version + "." + op.method + "Request",
		"updateMask": r.param("updateMask"),
	})
	if op.service == gkeService {
		request = with(r.body, "@type", typePrefix+"google.container.v1alpha1."+op.method+"Request")
	}
	if strings.HasPrefix(op.method, "Create") {
		request["parent"] = op.project.path(op.location)
	} else {
		request["name"] = op.target
	}
	return object{
		"authenticationInfo": object{"principalEmail": principal},
		"authorizationInfo":  []any{object{"granted": true, "permission": r.route.permission, "resource": op.target}},
		"requestMetadata":    object{"callerIp": "203.0.113.10"},
		"request":            request,
	}
}

// emit queues an entry. edge is "first", "last", or empty outside an operation.
func (s *Server) emit(op *operation, edge string, payload object) {
	method, resourceName, id := "google.cloud.gkehub."+op.version+".GkeHub."+op.method, op.target, op.project.path(op.location)+"/operations/"+op.id
	if op.version == "v1beta1" {
		method = "google.cloud.gkehub.v1beta1.GkeHubMembershipService." + op.method
	}
	if strings.HasPrefix(op.version, "v2") {
		method = "google.cloud.gkehub." + op.version + ".GkeHubFeature." + op.method
	}
	resource := object{"type": "audited_resource", "labels": object{"project_id": op.project.ID, "service": op.service, "method": method}}
	if op.service == gkeService {
		name := lastSegment(op.target)
		method, id = "google.container.v1.ClusterManager."+op.method, op.id
		resourceName = "projects/" + op.project.ID + "/" + placeOf(op.location) + "/clusters/" + name
		resource = object{"type": "gke_cluster", "labels": object{"project_id": op.project.ID, "location": op.location, "cluster_name": name}}
	}
	entry := object{
		"insertId": s.newID()[:12],
		"logName":  "projects/" + op.project.ID + "/logs/cloudaudit.googleapis.com%2Factivity",
		"protoPayload": overlay(payload, object{
			"@type": typePrefix + "google.cloud.audit.AuditLog", "serviceName": op.service, "methodName": method,
			"resourceName": resourceName, "resourceLocation": object{"currentLocations": []any{op.location}},
		}),
		"resource": resource, "severity": "NOTICE", "timestamp": s.now(), "receiveTimestamp": s.now(),
	}
	if edge != "" {
		entry["operation"] = object{"id": id, "producer": op.service, edge: true}
	}
	if op.err != nil {
		entry["severity"] = "ERROR"
	}
	s.outbox = append(s.outbox, encode(entry))
}
