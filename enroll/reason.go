package enroll

import (
	"fmt"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/policy"
)

// Reason says why a cluster or a feature is in its state. Reasons are stable: alerts may match on them.
type Reason string

// The reasons. docs/records.md has a row for each.
const (
	ClusterNotReady     Reason = "ClusterNotReady"
	OperationPending    Reason = "OperationPending"
	VersionBelowMinimum Reason = "VersionBelowMinimum"
	PolicyInvalid       Reason = "PolicyInvalid"
	RolloutPending      Reason = "RolloutPending"
	FeatureOrder        Reason = "FeatureOrder"

	APIError      Reason = "ApiError"
	InternalError Reason = "InternalError"

	ClusterFailed            Reason = "ClusterFailed"
	FleetNotAllowed          Reason = "FleetNotAllowed"
	FleetNotChosen           Reason = "FleetNotChosen"
	OtherFleet               Reason = "OtherFleet"
	StaleMembership          Reason = "StaleMembership"
	DuplicateMembership      Reason = "DuplicateMembership"
	MembershipIDTaken        Reason = "MembershipIdTaken"
	IssuerMismatch           Reason = "IssuerMismatch"
	PermissionDenied         Reason = "PermissionDenied"
	ServiceDisabled          Reason = "ServiceDisabled"
	FeatureNotEnabled        Reason = "FeatureNotEnabled"
	NoFleetDefault           Reason = "NoFleetDefault"
	WorkloadIdentityRequired Reason = "WorkloadIdentityRequired"
	FleetQuotaExceeded       Reason = "FleetQuotaExceeded"
	SpecRejected             Reason = "SpecRejected"
	SpecNotWritable          Reason = "SpecNotWritable"
	SecretUnavailable        Reason = "SecretUnavailable"
	FeatureConflict          Reason = "FeatureConflict"
	PolicyConflict           Reason = "PolicyConflict"
	PlaceholderUnfilled      Reason = "PlaceholderUnfilled"
	SourceNotAllowed         Reason = "SourceNotAllowed"
	NodeRecreationNotAllowed Reason = "NodeRecreationNotAllowed"
	ScopeNotFound            Reason = "ScopeNotFound"
	NotEffective             Reason = "NotEffective"

	NoMatchingPolicy Reason = "NoMatchingPolicy"
	OnHold           Reason = "OnHold"
	ReadOnly         Reason = "ReadOnly"

	DefaultChanged     Reason = "DefaultChanged"
	DiffersFromDefault Reason = "DiffersFromDefault"
)

// problem is one thing that keeps a cluster from being enrolled.
type problem struct {
	State   State  `json:"state"`
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	// RetryAt is when a failed write may be made again.
	RetryAt time.Time `json:"retryAt,omitzero"`

	feature feature.Name
	reread  bool // a write is done, and the next read may show it
}

func waiting(reason Reason, format string, args ...any) *problem {
	return &problem{State: Waiting, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func blocked(reason Reason, format string, args ...any) *problem {
	return &problem{State: Blocked, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func (p *problem) fix(format string, args ...any) *problem {
	p.Fix = fmt.Sprintf(format, args...)
	return p
}

func flawProblem(flaw policy.Flaw) *problem {
	p := blocked(Reason(flaw.Kind), "%s", flaw.Message)
	switch p.Reason {
	case PolicyConflict:
		return p.fix("Give one of the policies %s a higher priority, or make them agree on %s.", list(flaw.Policies), flaw.Field)
	case SourceNotAllowed:
		return p.fix("Change %s in policy %s, or add the source to ENROLLER_SOURCES.", flaw.Field, list(flaw.Policies))
	}
	return p.fix("Label the cluster, or change %s in policy %s.", flaw.Field, list(flaw.Policies))
}

func list[T any](items []T) string {
	text := ""
	for i, item := range items {
		if i > 0 {
			text += ", "
		}
		text += fmt.Sprint(item)
	}
	return text
}
