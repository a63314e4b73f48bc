package googleapis

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// operation is a long-running change in GKE or Hub.
type operation struct {
	service  string
	project  *project
	location string
	target   string // the resource's name
	method   string // as the audit log has it: CreateCluster
	kind     string // GKE's operationType, or Hub's verb
	duration time.Duration

	// apply makes the change when the operation ends, unless a fault says otherwise.
	apply func() *apiError
	// settle, if set, then runs in any case, to release or undo what the start held.
	settle func(applied bool)
	// result renders a Hub operation's response, a message named resultType.
	// Without it the response is empty.
	result     lazy
	resultType string

	id, version  string
	started, end time.Time
	done         bool
	err          *apiError
}

// start runs op and returns it as the caller first sees it.
func (s *Server) start(r *request, op *operation) (object, error) {
	op.service, op.version, op.project = r.route.service, r.version, r.project
	op.location, op.started = r.ids["locations"], s.clock.Now()
	op.id = s.newOperationID()
	s.operations[op.id] = op
	if key := replayKey(r); key != "" {
		s.replays[key] = op
	}
	fault := s.takeFault(r, true)
	s.auditFirst(op, r)
	s.after(op.duration, func() {
		if op.err = fault.operationError(); op.err == nil && !fault.Ignore {
			op.err = op.apply()
		}
		if op.settle != nil {
			op.settle(op.err == nil && !fault.Ignore)
		}
		op.done, op.end, op.apply, op.settle = true, s.clock.Now(), nil, nil
		s.auditLast(op)
	})
	return op.render(), nil
}

func (s *Server) newOperationID() string {
	return fmt.Sprintf("operation-%d-%s", s.clock.Now().UnixMilli(), s.newUUID())
}

var uuidPattern = regexp.MustCompile(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)

// replayKey identifies a Hub write that carries a requestId. It leaves out the
// body: a repeat gets the first call's operation whatever it now asks for.
func replayKey(r *request) string {
	if r.route.service != hubService || r.method == http.MethodGet ||
		strings.Contains(r.route.permission, "scopes") || strings.Contains(r.route.permission, "bindings") {
		return ""
	}
	id := r.param("requestId")
	if id == "" {
		return ""
	}
	return strings.Join([]string{r.route.permission, r.project.ID, r.ids["locations"], r.ids["memberships"], r.ids["features"], id}, " ")
}

// replay returns the operation of an earlier call with the same requestId,
// even if it failed, or nil.
func (s *Server) replay(r *request) (object, error) {
	key := replayKey(r)
	if key == "" {
		return nil, nil
	}
	if id := r.param("requestId"); !uuidPattern.MatchString(id) || strings.Trim(id, "0-") == "" {
		return nil, invalidField("request_id", "%q must be a valid UUID, and not the zero UUID", id)
	}
	if op := s.replays[key]; op != nil {
		return op.render(), nil
	}
	return nil, nil
}

func (s *Server) getOperation(r *request) (object, error) {
	op := s.operations[r.ids["operations"]]
	if op == nil || op.service != r.route.service || op.project != r.project || op.location != r.ids["locations"] {
		return nil, notFound(r.name)
	}
	return op.render(), nil
}

func (op *operation) render() object {
	end := ""
	if op.done {
		end = timestamp(op.end)
	}
	if op.service == gkeService {
		return op.renderGKE(end)
	}
	types := typePrefix + "google.cloud.gkehub." + op.version + "."
	out := object{
		"name": op.project.path(op.location) + "/operations/" + op.id,
		"done": op.done,
		"metadata": sparse(object{
			"@type": types + "OperationMetadata", "apiVersion": op.version, "target": op.target, "verb": op.kind,
			"createTime": timestamp(op.started), "endTime": end,
		}),
	}
	switch {
	case !op.done:
	case op.err != nil:
		out["error"] = op.err.status()
	case op.result == nil:
		out["response"] = object{"@type": typePrefix + "google.protobuf.Empty"}
	default:
		out["response"] = lazy(func(sel selection) object { return with(op.result(sel), "@type", types+op.resultType) })
	}
	return out
}

func (op *operation) renderGKE(end string) object {
	base := "https://" + gkeService + "/v1/projects/" + op.project.Number + "/" + placeOf(op.location)
	out := sparse(object{
		"name": op.id, "operationType": op.kind, "status": "RUNNING", "zone": op.location, "location": op.location,
		"selfLink":   base + "/operations/" + op.id,
		"targetLink": base + "/clusters/" + lastSegment(op.target),
		"startTime":  timestamp(op.started), "endTime": end, "error": op.err.status(),
	})
	if op.done {
		out["status"] = "DONE"
	}
	if op.err != nil {
		out["statusMessage"] = op.err.message
	}
	return out
}
