package enroll

import (
	"errors"
	"slices"
	"time"
)

// FaultKind says how to treat an error from Google.
type FaultKind int

// The kinds of fault. Their numbers are stored, so a new kind goes last.
const (
	Transient   FaultKind = iota // may pass; a write may or may not have happened
	Busy                         // another operation is in the way
	Throttled                    // too many requests
	OverQuota                    // the fleet is full
	Denied                       // we lack a permission
	AgentDenied                  // Hub's service agent lacks access to the cluster's project
	ServiceOff                   // an API is disabled
	Rejected                     // the request is invalid
	Exists                       // the resource, or another membership of the cluster, exists
	Missing                      // the resource does not exist
	NoSecret                     // a secret could not be read
	Unsendable                   // the spec has a field that this release's client library lacks
)

// Fault is a classified error from Google.
type Fault struct {
	Kind    FaultKind
	Message string
	// Project is where the call went, or where the service is disabled.
	Project    string
	Service    string
	Permission string
	// Field is the field that a rejection names, as Google spells it.
	Field      string
	RetryAfter time.Duration
	// Other is the membership that the cluster already has.
	Other MembershipName
}

func (f *Fault) Error() string { return f.Message }

// asFault takes an error that nobody classified for one that may pass.
func asFault(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	return &Fault{Kind: Transient, Message: err.Error()}
}

// isFault reports whether err is a fault of one of these kinds.
func isFault(err error, kinds ...FaultKind) bool {
	return err != nil && slices.Contains(kinds, asFault(err).Kind)
}

// Passing reports whether the fault is likely to go away by itself, so that the same call is worth making again.
func (f *Fault) Passing() bool {
	return f.Kind == Transient || f.Kind == Throttled || f.Kind == Busy
}
