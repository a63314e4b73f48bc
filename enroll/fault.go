package enroll

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// FaultKind says how to treat an error from Google.
type FaultKind int

// The kinds of fault.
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

func asFault(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	return &Fault{Message: err.Error()}
}

// agentPatience is how long a refusal of Hub's service agent is put down to a grant still spreading.
const agentPatience = 10 * time.Minute

// explain turns a fault into what the record says. doing names the call, and failing is how long it has failed.
func (in *Input) explain(fault *Fault, doing string, step Step, failing time.Duration) *problem {
	message := doing + ": " + feature.Redact(fault.Message)
	if step.Action == Bind && (fault.Kind == Missing || fault.Kind == Rejected) && strings.Contains(strings.ToLower(fault.Message), "scope") {
		return blocked(ScopeNotFound, "%s", message).
			fix("Create the scope (gcloud container fleet scopes create NAME --project %s), or correct fleet.scopes in policy %s.", fault.Project, in.Desired.Sources[scopesField])
	}
	switch fault.Kind {
	case OverQuota:
		return blocked(FleetQuotaExceeded, "%s", message).
			fix("Raise the GKE Hub membership quota of project %s, or delete memberships whose clusters are gone: gcloud container fleet memberships list --project %[1]s", fault.Project)
	case Denied:
		return blocked(PermissionDenied, "%s", message).
			fix("Check that project %s exists, and grant the function's service account %s there. enroller doctor prints the command.",
				fault.Project, cmp.Or(fault.Permission, "its role"))
	case AgentDenied:
		if failing < agentPatience {
			break
		}
		agent := "service-" + in.Observed.Fleet.Number + "@gcp-sa-gkehub.iam.gserviceaccount.com"
		const grant = "gcloud projects add-iam-policy-binding %[1]s --member serviceAccount:%[2]s --role roles/gkehub."
		return blocked(PermissionDenied, "%s", message).
			fix(grant+"serviceAgent && "+grant+"crossProjectServiceAgent", in.Target.Project(), agent)
	case ServiceOff:
		project := fault.Project
		for _, known := range []Project{in.Observed.Fleet, in.Observed.Project} {
			if known.Is(project) {
				project = known.ID
			}
		}
		return blocked(ServiceDisabled, "%s", message).fix("gcloud services enable %s --project %s", fault.Service, project)
	case NoSecret:
		return blocked(SecretUnavailable, "%s", message).
			fix("Check that the secret version exists and is enabled, and grant the function's service account roles/secretmanager.secretAccessor on it.")
	case Unsendable:
		return blocked(SpecNotWritable, "%s", message).fix("Upgrade Fleet Enroller, or make this change with gcloud.")
	case Rejected:
		return in.explainRejection(fault, message, step)
	}
	return &problem{State: Retrying, Reason: APIError, Message: message}
}

// explainRejection names the policy and field behind a request that Google refused.
func (in *Input) explainRejection(fault *Fault, message string, step Step) *problem {
	block := feature.Path("fleet")
	if step.Feature != "" {
		block = feature.Path("features").Child(string(step.Feature))
	} else if step.Action == UpdateContainerd {
		block = containerdField
	}
	squash := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) }
	named := squash(fault.Field)
	last := named[strings.LastIndexByte(named, '.')+1:]
	var policies []string
	for _, path := range slices.Sorted(maps.Keys(in.Desired.Sources)) {
		if !path.Within(block) {
			continue
		}
		source := in.Desired.Sources[path]
		if last != "" && strings.HasSuffix(squash(string(path)), "."+last) {
			return blocked(SpecRejected, "Google refused %s from policy %s. %s", path, source, message).
				fix("Correct %s in policy %s.", path, source)
		}
		if !slices.Contains(policies, source) {
			policies = append(policies, source)
		}
	}
	if len(policies) == 0 {
		return blocked(SpecRejected, "%s", message).fix("Correct what Google's message names, then re-trigger the cluster.")
	}
	return blocked(SpecRejected, "Google refused %s from policy %s. %s", block, list(policies), message).
		fix("Correct %s in policy %s. If the policy does not set the field, it comes from the fleet default or the live spec: set it in the policy.", block, list(policies))
}
