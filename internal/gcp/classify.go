package gcp

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/api/googleapi"
	"google.golang.org/grpc/codes"

	"github.com/fleet-enroller/enroller/enroll"
)

var (
	serviceName       = regexp.MustCompile(`\b[a-z][a-z0-9-]*\.googleapis\.com\b`)
	enableLink        = regexp.MustCompile(`/apis/api/([a-z0-9.-]+)/`)
	projectNamed      = regexp.MustCompile(`(?:used in|enabled (?:in|for|on)(?: the)?) project ['"\[]?(?:projects/)?([a-z0-9][a-z0-9-]*)`)
	permissionNamed   = regexp.MustCompile(`\b(?:gkehub|container|resourcemanager|secretmanager|serviceusage)\.[a-zA-Z]+\.(?:get|list|create|update|delete|access|use)[a-zA-Z]*\b`)
	fieldNamed        = regexp.MustCompile(`for field ((?:\["[^"]*"\]|[\w.\[\]])+)`)
	registeredAs      = regexp.MustCompile(`already registered with resource: (\S*/memberships/[a-z0-9-]+)`)
	serviceIsOff      = regexp.MustCompile(`has not been used in project|is not enabled|requires enablement of`)
	operationInTheWay = regexp.MustCompile(`unable to queue the operation|incompatible operation|Please wait and try again once it is done`)
	fleetIsFull       = regexp.MustCompile(`(?i)quota.*membership|membership.*(quota|limit)`)
	perMinute         = regexp.MustCompile(`(?i)per ?(minute|second)|rate limit`)
)

var codeOfStatus = map[int]codes.Code{
	http.StatusBadRequest: codes.InvalidArgument, http.StatusUnauthorized: codes.Unauthenticated,
	http.StatusForbidden: codes.PermissionDenied, http.StatusNotFound: codes.NotFound,
	http.StatusConflict: codes.Aborted, http.StatusPreconditionFailed: codes.FailedPrecondition,
	http.StatusTooManyRequests: codes.ResourceExhausted,
}

// Classify turns a client library's error into a fault. It is the one place that knows Google's texts.
func Classify(err error, project string) *enroll.Fault {
	if fault, ok := errors.AsType[*enroll.Fault](err); ok {
		return fault
	}
	answer, ok := errors.AsType[*googleapi.Error](err)
	if !ok {
		// The URL holds a request id, which would make each failure's message a new one.
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err
		}
		return &enroll.Fault{Kind: enroll.Transient, Project: project, Message: "no answer: " + err.Error()}
	}
	code, known := codeOfStatus[answer.Code]
	switch {
	case !known:
		code = codes.Unavailable
	case code == codes.Aborted && (strings.Contains(answer.Body, `"ALREADY_EXISTS"`) || strings.Contains(answer.Message, "already exists")):
		code = codes.AlreadyExists
	}
	fault := classify(code, cmp.Or(answer.Message, fmt.Sprintf("HTTP %d %s", answer.Code, http.StatusText(answer.Code))), project)
	for _, detail := range answer.Details {
		info, _ := detail.(map[string]any)
		metadata, _ := info["metadata"].(map[string]any)
		text := func(key string) string { value, _ := metadata[key].(string); return value }
		switch info["reason"] {
		case "SERVICE_DISABLED":
			fault.Kind, fault.Service = enroll.ServiceOff, cmp.Or(text("service"), fault.Service)
			fault.Project = cmp.Or(strings.TrimPrefix(text("consumer"), "projects/"), fault.Project)
		case "CLUSTER_ALREADY_HAS_OPERATION":
			fault.Kind = enroll.Busy
		case "RATE_LIMIT_EXCEEDED":
			fault.Kind = enroll.Throttled
		}
	}
	if seconds, err := strconv.Atoi(answer.Header.Get("Retry-After")); err == nil && seconds > 0 {
		fault.RetryAfter = time.Duration(min(seconds, 3600)) * time.Second
	} else if at, err := http.ParseTime(answer.Header.Get("Retry-After")); err == nil {
		if sent, err := http.ParseTime(answer.Header.Get("Date")); err == nil {
			fault.RetryAfter = min(max(at.Sub(sent), 0), time.Hour)
		}
	}
	return fault
}

// classify reads a status, from a refused request or a failed operation.
func classify(code codes.Code, message, project string) *enroll.Fault {
	fault := &enroll.Fault{Kind: enroll.Transient, Message: cmp.Or(message, code.String()), Project: project}
	refused := code == codes.InvalidArgument || code == codes.FailedPrecondition || code == codes.OutOfRange
	switch {
	case operationInTheWay.MatchString(message), code == codes.Aborted:
		fault.Kind = enroll.Busy
	case (refused || code == codes.PermissionDenied) && serviceIsOff.MatchString(message) && serviceOf(message) != "":
		fault.Kind, fault.Service = enroll.ServiceOff, serviceOf(message)
		fault.Project = cmp.Or(submatch(projectNamed, message), project)
	case code == codes.PermissionDenied && strings.Contains(message, "hub default service account"):
		fault.Kind = enroll.AgentDenied
	case (refused || code == codes.ResourceExhausted || code == codes.PermissionDenied) && fleetIsFull.MatchString(message) && !perMinute.MatchString(message):
		fault.Kind = enroll.OverQuota
	case code == codes.ResourceExhausted, code == codes.PermissionDenied && perMinute.MatchString(message):
		fault.Kind = enroll.Throttled
	case code == codes.PermissionDenied:
		fault.Kind, fault.Permission = enroll.Denied, permissionNamed.FindString(message)
	case code == codes.AlreadyExists:
		fault.Kind = enroll.Exists
		fault.Other, _ = enroll.ParseMembership(submatch(registeredAs, message))
	case code == codes.NotFound, refused && strings.Contains(message, "does not match a current membership"):
		fault.Kind = enroll.Missing
	case refused:
		fault.Kind, fault.Field = enroll.Rejected, strings.TrimRight(submatch(fieldNamed, message), ".")
	}
	return fault
}

func serviceOf(message string) string {
	if service := submatch(enableLink, message); service != "" {
		return service
	}
	if strings.HasPrefix(message, "GKE Hub API") {
		return "gkehub.googleapis.com"
	}
	return serviceName.FindString(message)
}

func submatch(pattern *regexp.Regexp, text string) string {
	if m := pattern.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

func isKind(err error, kind enroll.FaultKind) bool {
	fault, ok := errors.AsType[*enroll.Fault](err)
	return ok && fault.Kind == kind
}

// incomplete is the fault for a list that left some locations out. It must never pass for "absent".
func incomplete(what, project string, locations []string) error {
	return &enroll.Fault{Project: project, Message: fmt.Sprintf("the list of %s in %s is incomplete: Google could not reach %s", what, project, strings.Join(locations, ", "))}
}
