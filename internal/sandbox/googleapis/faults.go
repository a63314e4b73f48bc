package googleapis

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Fault spoils some of the function's calls. It has exactly one of Status,
// OperationCode, LoseResponse, Ignore, Unreachable and Clear.
type Fault struct {
	// Match is a regular expression on "METHOD URL", with the production URL
	// and its query.
	Match string `json:"match,omitempty"`
	// Times is how many calls are spoiled. Zero means all.
	Times int `json:"times,omitempty"`
	// Status refuses the call with this HTTP status.
	Status int `json:"status,omitempty"`
	// Message is the error text, for Status or OperationCode.
	Message string `json:"message,omitempty"`
	// RetryAfter is the Retry-After header, in seconds, for Status.
	RetryAfter int `json:"retryAfter,omitempty"`
	// OperationCode fails the call's operation with this google.rpc.Code. Like
	// Ignore, it is spent only by a call that starts an operation.
	OperationCode int `json:"operationCode,omitempty"`
	// LoseResponse does the work, then panics with http.ErrAbortHandler.
	LoseResponse bool `json:"loseResponse,omitempty"`
	// Ignore reports the operation as done without doing it.
	Ignore bool `json:"ignore,omitempty"`
	// Unreachable is a Hub location that is out. Calls to it fail, and lists leave it out and say so.
	Unreachable string `json:"unreachable,omitempty"`
	// Clear ends all faults.
	Clear bool `json:"clear,omitempty"`
}

type activeFault struct {
	Fault
	match *regexp.Regexp
}

// AddFault adds a fault. Where several match a call, the oldest applies.
func (s *Server) AddFault(f Fault) error {
	kinds := 0
	for _, set := range []bool{f.Status != 0, f.OperationCode != 0, f.LoseResponse, f.Ignore, f.Unreachable != "", f.Clear} {
		if set {
			kinds++
		}
	}
	match, err := regexp.Compile(f.Match)
	switch {
	case err != nil:
		return fmt.Errorf("fault.match: %w", err)
	case kinds != 1:
		return errors.New("a fault needs exactly one of status, operationCode, loseResponse, ignore, unreachable and clear")
	case f.Unreachable != "" && checkHubLocation(f.Unreachable) != nil:
		return fmt.Errorf("fault.unreachable is %q: use a region, such as us-east1, or global", f.Unreachable)
	case f.Unreachable != "" && f != Fault{Unreachable: f.Unreachable}:
		return errors.New("fault.unreachable stands alone: it spoils every call until a fault with clear")
	case f.Status != 0 && (f.Status < 400 || f.Status > 599):
		return fmt.Errorf("fault.status is %d: use an HTTP error status, 400 to 599", f.Status)
	case f.OperationCode < 0 || f.OperationCode >= len(codes):
		return fmt.Errorf("fault.operationCode is %d: use a google.rpc.Code, 1 to 16", f.OperationCode)
	case f.Times < 0 || f.RetryAfter < 0:
		return errors.New("fault.times and fault.retryAfter cannot be negative")
	}
	s.mu.Lock()
	defer s.unlock()
	switch {
	case f.Clear:
		s.faults, s.unreachable = nil, nil
	case f.Unreachable != "":
		s.unreachable = append(s.unreachable, f.Unreachable)
	default:
		s.faults = append(s.faults, &activeFault{f, match})
	}
	return nil
}

// takeFault spends one use of the first fault that matches the call, among
// those that act on operations or among the rest. It returns the zero Fault if
// there is none.
func (s *Server) takeFault(r *request, onOperation bool) Fault {
	if !r.function {
		return Fault{}
	}
	for i, f := range s.faults {
		if (f.OperationCode != 0 || f.Ignore) != onOperation || !f.match.MatchString(r.method+" "+r.url) {
			continue
		}
		if f.Times == 1 {
			s.faults = slices.Delete(s.faults, i, i+1)
		} else if f.Times > 1 {
			f.Times--
		}
		return f.Fault
	}
	return Fault{}
}

var codeOfStatus = map[int]code{
	http.StatusBadRequest:          codeInvalidArgument,
	http.StatusUnauthorized:        codeUnauthenticated,
	http.StatusForbidden:           codePermissionDenied,
	http.StatusNotFound:            codeNotFound,
	http.StatusConflict:            codeAborted,
	http.StatusPreconditionFailed:  codeFailedPrecondition,
	http.StatusTooManyRequests:     codeResourceExhausted,
	http.StatusInternalServerError: codeInternal,
	http.StatusNotImplemented:      codeUnimplemented,
	http.StatusBadGateway:          codeUnavailable,
	http.StatusServiceUnavailable:  codeUnavailable,
	http.StatusGatewayTimeout:      codeDeadlineExceeded,
}

// refusal is the error of a Status fault. Two statuses stand for two codes
// each, which the message tells apart.
func (f Fault) refusal() *apiError {
	c := cmp.Or(codeOfStatus[f.Status], codeUnknown)
	says := func(text string) bool { return strings.Contains(strings.ToLower(f.Message), text) }
	switch {
	case c == codeAborted && says("already exists"):
		c = codeAlreadyExists
	case c == codeInvalidArgument && (says("is not enabled") || says("incompatible operation") || says("please wait and try again")):
		c = codeFailedPrecondition
	}
	return &apiError{code: c, http: f.Status, message: cmp.Or(f.Message, codes[c].message), retryAfter: f.RetryAfter}
}

// operationError is the error of an OperationCode fault, or nil.
func (f Fault) operationError() *apiError {
	if f.OperationCode == 0 {
		return nil
	}
	return fail(code(f.OperationCode), "%s", cmp.Or(f.Message, codes[f.OperationCode].message))
}
