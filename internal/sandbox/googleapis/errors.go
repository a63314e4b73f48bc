package googleapis

import (
	"fmt"
	"net/http"
)

// code is a google.rpc.Code.
type code int

const (
	codeUnknown            code = 2
	codeInvalidArgument    code = 3
	codeDeadlineExceeded   code = 4
	codeNotFound           code = 5
	codeAlreadyExists      code = 6
	codePermissionDenied   code = 7
	codeResourceExhausted  code = 8
	codeFailedPrecondition code = 9
	codeAborted            code = 10
	codeUnimplemented      code = 12
	codeInternal           code = 13
	codeUnavailable        code = 14
	codeUnauthenticated    code = 16
)

// codes is indexed by code.
var codes = [...]struct {
	name    string
	http    int
	message string
}{
	{"OK", 200, ""},
	{"CANCELLED", 499, "The operation was cancelled."},
	{"UNKNOWN", 500, "Unknown Error."},
	{"INVALID_ARGUMENT", 400, "Request contains an invalid argument."},
	{"DEADLINE_EXCEEDED", 504, "Deadline expired before operation could complete."},
	{"NOT_FOUND", 404, "Requested entity was not found."},
	{"ALREADY_EXISTS", 409, "Requested entity already exists"},
	{"PERMISSION_DENIED", 403, "The caller does not have permission"},
	{"RESOURCE_EXHAUSTED", 429, "Resource has been exhausted (e.g. check quota)."},
	{"FAILED_PRECONDITION", 400, "Precondition check failed."},
	{"ABORTED", 409, "unable to queue the operation"},
	{"OUT_OF_RANGE", 400, "Operation was attempted past the valid range."},
	{"UNIMPLEMENTED", 501, "Operation is not implemented, or supported, or enabled."},
	{"INTERNAL", 500, "an internal error has occurred"},
	{"UNAVAILABLE", 503, "The service is currently unavailable."},
	{"DATA_LOSS", 500, "Unrecoverable data loss or corruption."},
	{"UNAUTHENTICATED", 401, "Request had invalid authentication credentials."},
}

const typePrefix = "type.googleapis.com/"

// apiError is an error as Google reports it.
type apiError struct {
	code       code
	http       int
	message    string
	details    []any
	retryAfter int
}

func (e *apiError) Error() string { return e.message }

func fail(c code, format string, args ...any) *apiError {
	return &apiError{code: c, http: codes[c].http, message: fmt.Sprintf(format, args...)}
}

func (e *apiError) with(details ...any) *apiError {
	e.details = append(e.details, details...)
	return e
}

// body is the error as an HTTP response.
func (e *apiError) body() []byte {
	return encode(object{"error": sparse(object{"code": e.http, "message": e.message, "status": codes[e.code].name, "details": e.details})})
}

// status is the error as an operation or audit entry holds it.
func (e *apiError) status() object {
	if e == nil {
		return nil
	}
	return sparse(object{"code": int(e.code), "message": e.message, "details": e.details})
}

func invalid(format string, args ...any) *apiError { return fail(codeInvalidArgument, format, args...) }

func invalidField(name, format string, args ...any) *apiError {
	why := fmt.Sprintf(format, args...)
	return invalid("InvalidValueError for field %s: %s", name, why).with(badRequest(name, why))
}

// joinViolations makes one error of several, as Hub does. Nils are skipped.
func joinViolations(violations ...*apiError) error {
	var joined *apiError
	for _, v := range violations {
		switch {
		case v == nil:
		case joined == nil:
			joined = v
		default:
			joined.message += "; " + v.message
			joined.details = append(joined.details, v.details...)
		}
	}
	if joined == nil {
		return nil
	}
	return joined
}

func badPayload(path, format string, args ...any) *apiError {
	e := invalid("Invalid JSON payload received. "+format, args...)
	return e.with(badRequest(path, e.message))
}

func notFound(name string) *apiError {
	return fail(codeNotFound, "Resource '%s' was not found", name).with(resourceInfo(name))
}

func alreadyExists(name string) *apiError {
	return fail(codeAlreadyExists, "Resource '%s' already exists", name).with(resourceInfo(name))
}

func cannotQueue() *apiError { return fail(codeAborted, "unable to queue the operation") }

func denied(service, permission, resource string) *apiError {
	return fail(codePermissionDenied, "Permission '%s' denied on '%s' (or it may not exist).", permission, resource).
		with(errorInfo("IAM_PERMISSION_DENIED", service, object{"permission": permission, "resource": resource}))
}

func noRoute(method, path string) *apiError {
	return fail(codeNotFound, "%s: the sandbox does not serve %s %s", http.StatusText(http.StatusNotFound), method, path)
}

func badRequest(name, description string) object {
	return object{
		"@type":           typePrefix + "google.rpc.BadRequest",
		"fieldViolations": []any{sparse(object{"field": name, "description": description})},
	}
}

func resourceInfo(name string) object {
	return object{"@type": typePrefix + "google.rpc.ResourceInfo", "resourceName": name}
}

func errorInfo(reason, domain string, metadata object) object {
	return sparse(object{"@type": typePrefix + "google.rpc.ErrorInfo", "reason": reason, "domain": domain, "metadata": metadata})
}
