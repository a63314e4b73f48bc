package gcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/api/googleapi"
	"google.golang.org/grpc/codes"

	"github.com/fleet-enroller/enroller/enroll"
)

// Where Google's error messages give the details of a fault.
var (
	enableLink      = regexp.MustCompile(`https://console\.[a-z.]*google\.com/apis/api/([a-z0-9.-]+)/`)
	projectNamed    = regexp.MustCompile(`(?:used in|enabled (?:in|for|on)(?: the)?) project ['"\[]?(?:projects/)?([a-z0-9](?:[a-z0-9.:-]*[a-z0-9])?)`)
	permissionNamed = regexp.MustCompile(`\b(?:gkehub|container|resourcemanager|secretmanager|serviceusage)\.[a-zA-Z]+\.(?:get|list|create|update|delete|access|use)[a-zA-Z]*\b`)
	fieldNamed      = regexp.MustCompile(`for field ((?:\["[^"]*"\]|[\w.\[\]])+)`)
	registeredAs    = regexp.MustCompile(`already registered with resource: (\S*/memberships/[a-z0-9-]+)`)
)

var codeOfHTTPStatus = map[int]codes.Code{
	http.StatusBadRequest:         codes.InvalidArgument,
	http.StatusUnauthorized:       codes.Unauthenticated,
	http.StatusForbidden:          codes.PermissionDenied,
	http.StatusNotFound:           codes.NotFound,
	http.StatusConflict:           codes.Aborted,
	http.StatusPreconditionFailed: codes.FailedPrecondition,
	http.StatusTooManyRequests:    codes.ResourceExhausted,
}

// Classify turns a client library's error into a fault. Only this file and wording.go know
// the wording of Google's errors.
func Classify(err error, project string) *enroll.Fault {
	if fault, ok := errors.AsType[*enroll.Fault](err); ok {
		return fault
	}
	response, ok := errors.AsType[*googleapi.Error](err)
	if !ok {
		return noAnswer(err, project)
	}
	message := cmp.Or(response.Message, fmt.Sprintf("HTTP %d %s", response.Code, http.StatusText(response.Code)))
	fault := classifyStatus(codeOf(response), message, project)
	for _, detail := range response.Details {
		applyErrorInfo(fault, detail)
	}
	fault.RetryAfter = retryAfter(response.Header)
	return fault
}

func noAnswer(err error, project string) *enroll.Fault {
	// The URL is left out. It holds a request id, which would make each failure's message a new one.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return &enroll.Fault{Kind: enroll.Transient, Project: project, Message: "no answer: " + err.Error()}
}

func codeOf(response *googleapi.Error) codes.Code {
	code, known := codeOfHTTPStatus[response.Code]
	if !known {
		return codes.Unavailable
	}
	// HTTP 409 stands for both Aborted and AlreadyExists.
	var body struct{ Error struct{ Status string } }
	_ = json.Unmarshal([]byte(response.Body), &body) // a body that is not Google's has no status
	saysExists := body.Error.Status == "ALREADY_EXISTS" || wordingOf(response.Message).says("already exists")
	if code == codes.Aborted && saysExists {
		return codes.AlreadyExists
	}
	return code
}

// applyErrorInfo corrects a fault by a google.rpc.ErrorInfo detail, which is more exact than the message.
func applyErrorInfo(fault *enroll.Fault, detail any) {
	info, _ := detail.(map[string]any)
	switch info["reason"] {
	case "SERVICE_DISABLED":
		metadata, _ := info["metadata"].(map[string]any)
		service, _ := metadata["service"].(string)
		consumer, _ := metadata["consumer"].(string)
		fault.Kind = enroll.ServiceOff
		fault.Service = cmp.Or(service, fault.Service)
		fault.Project = cmp.Or(strings.TrimPrefix(consumer, "projects/"), fault.Project)
	case "CLUSTER_ALREADY_HAS_OPERATION":
		fault.Kind = enroll.Busy
	case "RATE_LIMIT_EXCEEDED":
		fault.Kind = enroll.Throttled
	}
}

// retryAfter reads the Retry-After header, as seconds or as a date. It returns at most an hour.
func retryAfter(header http.Header) time.Duration {
	const maxSeconds = 3600
	text := header.Get("Retry-After")
	if seconds, err := strconv.Atoi(text); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxSeconds)) * time.Second
	}
	retryAt, retryErr := http.ParseTime(text)
	sentAt, sentErr := http.ParseTime(header.Get("Date"))
	if retryErr != nil || sentErr != nil || retryAt.Before(sentAt) {
		return 0
	}
	return min(retryAt.Sub(sentAt), maxSeconds*time.Second)
}

// classifyStatus turns the status of a refused request or a failed operation into a fault.
func classifyStatus(code codes.Code, message, project string) *enroll.Fault {
	fault := &enroll.Fault{Kind: kindOf(code, message), Message: cmp.Or(message, code.String()), Project: project}
	switch fault.Kind {
	case enroll.ServiceOff:
		fault.Service = serviceOf(message)
		fault.Project = cmp.Or(submatch(projectNamed, message), project)
	case enroll.Denied:
		fault.Permission = permissionNamed.FindString(message)
	case enroll.Exists:
		fault.Other, _ = enroll.ParseMembership(submatch(registeredAs, message)) // most messages name none
	case enroll.Rejected:
		fault.Field = strings.TrimRight(submatch(fieldNamed, message), ".")
	}
	return fault
}

// kindOf goes by the message as well as the code, because Google gives one cause under several
// codes. The first case that fits wins.
func kindOf(code codes.Code, message string) enroll.FaultKind {
	invalid := code == codes.InvalidArgument || code == codes.FailedPrecondition || code == codes.OutOfRange
	denied := code == codes.PermissionDenied
	exhausted := code == codes.ResourceExhausted
	refused := invalid || denied
	mayBeQuota := refused || exhausted
	words := wordingOf(message)
	switch {
	case code == codes.Aborted:
		return enroll.Busy
	case refused && serviceIsOff.MatchString(words.prose) && serviceOf(message) != "":
		return enroll.ServiceOff
	case invalid && words.says("does not match a current membership"):
		return enroll.Missing
	case invalid && fieldViolation.MatchString(words.prose):
		// The rest of such a message is about the field's value, and may repeat it without quotes.
		return enroll.Rejected
	case operationInTheWay.MatchString(words.prose):
		return enroll.Busy
	case denied && words.says("hub default service account"):
		return enroll.AgentDenied
	case mayBeQuota && words.fleetIsFull():
		return enroll.OverQuota
	case exhausted, denied && words.aboutRate():
		return enroll.Throttled
	case denied:
		return enroll.Denied
	case code == codes.AlreadyExists:
		return enroll.Exists
	case code == codes.NotFound:
		return enroll.Missing
	case invalid:
		return enroll.Rejected
	default:
		return enroll.Transient
	}
}

// serviceOf returns the API that a message names, or "".
func serviceOf(message string) string {
	if service := submatch(enableLink, message); service != "" {
		return service
	}
	if strings.HasPrefix(message, "GKE Hub API") {
		return "gkehub.googleapis.com"
	}
	return serviceName.FindString(wordingOf(message).prose)
}

func submatch(pattern *regexp.Regexp, text string) string {
	if m := pattern.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

// isKind reports whether err is a fault of one of these kinds.
func isKind(err error, kinds ...enroll.FaultKind) bool {
	fault, ok := errors.AsType[*enroll.Fault](err)
	return ok && slices.Contains(kinds, fault.Kind)
}

// incompleteList is the fault for a list that left some locations out. It is an error so that
// nobody takes a resource that the list lacks for one that does not exist.
func incompleteList(what, project string, locations []string) error {
	message := fmt.Sprintf("the list of %s in %s is incomplete: Google could not reach %s", what, project, strings.Join(locations, ", "))
	return &enroll.Fault{Kind: enroll.Transient, Project: project, Message: message}
}
