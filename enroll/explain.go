package enroll

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// grantSpreadTime is how long a refusal of Hub's service agent is put down to a grant that is still spreading.
const grantSpreadTime = 10 * time.Minute

// explainFailedRead turns the fault of a read into what the record says.
func (in *Input) explainFailedRead(fault *Fault, now time.Time) *problem {
	if fault.Kind == Rejected {
		return newProblem(SpecRejected, "Google refused a read: %s", feature.Redact(fault.Message)).
			withFix("Check the cluster's name, and fleet.project and fleet.location in its policies.")
	}
	trouble := in.explainFault(fault, "Reading from Google: "+feature.Redact(fault.Message), fleetField)
	if fault.RetryAfter > 0 {
		trouble.RetryAt = now.Add(fault.RetryAfter)
	}
	return trouble
}

// explainFailedWrite turns the fault of a write into what the record says. failingFor is how long the write has been failing.
func (in *Input) explainFailedWrite(fault *Fault, step Step, failingFor time.Duration) *problem {
	message := "Could not " + step.Summary + ": " + feature.Redact(fault.Message)
	switch {
	case !fault.Other.IsZero() && !in.Observed.Fleet.Is(fault.Other.Fleet):
		return in.inOtherFleet(fault.Other.Fleet)
	case step.Action == Bind && blamesScope(fault):
		return newProblem(ScopeNotFound, "%s", message).
			withFix("Create the scope (gcloud container fleet scopes create NAME --project %s), or correct fleet.scopes in policy %s.", fault.Project, in.Desired.Sources[scopesField])
	case fault.Kind == AgentDenied && failingFor >= grantSpreadTime:
		return newProblem(PermissionDenied, "%s", message).
			withFix("%s && %s", in.agentGrant("roles/gkehub.serviceAgent"), in.agentGrant("roles/gkehub.crossProjectServiceAgent"))
	default:
		return lasting(in.explainFault(fault, message, step.policyField()), fault, failingFor)
	}
}

// explainFault covers the faults that mean the same whatever the call was. block is the part of
// the policies that the call came from.
func (in *Input) explainFault(fault *Fault, message string, block feature.Path) *problem {
	switch fault.Kind {
	case Rejected:
		return in.explainRejection(fault, message, block)
	case OverQuota:
		return newProblem(FleetQuotaExceeded, "%s", message).
			withFix("Raise the GKE Hub membership quota of project %s, or delete memberships whose clusters are gone: gcloud container fleet memberships list --project %[1]s", fault.Project)
	case Denied:
		return newProblem(PermissionDenied, "%s", message).
			withFix("Check that project %s exists, and grant the function's service account %s there. enroller doctor prints the command.", fault.Project, cmp.Or(fault.Permission, "its role"))
	case ServiceOff:
		return newProblem(ServiceDisabled, "%s", message).
			withFix("gcloud services enable %s --project %s", fault.Service, in.projectID(fault.Project))
	case NoSecret:
		return newProblem(SecretUnavailable, "%s", message).
			withFix("Check that the secret version exists and is enabled, and grant the function's service account roles/secretmanager.secretAccessor on it.")
	case Unsendable:
		return newProblem(SpecNotWritable, "%s", message).
			withFix("Upgrade Fleet Enroller, or make this change with gcloud.")
	default:
		return newProblem(APIError, "%s", message)
	}
}

// scopeNamed finds a scope in a message, by its resource name or as its subject. The word alone proves
// nothing, since it can be part of the name of the cluster, the fleet or the binding.
var scopeNamed = regexp.MustCompile(`/locations/global/scopes/|(?i:(^|: |\bthe )scope )`)

// blamesScope reports whether Google refused a binding because of its scope.
func blamesScope(fault *Fault) bool {
	refused := fault.Kind == Missing || fault.Kind == Rejected
	blamed := sameLastKey("binding.scope", fault.Field) || scopeNamed.MatchString(fault.Message)
	return refused && blamed
}

// agentGrant returns the command that gives the fleet's Hub service agent a role on the cluster's project.
func (in *Input) agentGrant(role string) string {
	agent := "service-" + in.Observed.Fleet.Number + "@gcp-sa-gkehub.iam.gserviceaccount.com"
	return fmt.Sprintf("gcloud projects add-iam-policy-binding %s --member serviceAccount:%s --role %s", in.Target.Project(), agent, role)
}

// projectID spells a project by its id where that is known. Google's errors give the number.
func (in *Input) projectID(ref string) string {
	for _, known := range []Project{in.Observed.Fleet, in.Observed.Project} {
		if known.Is(ref) {
			return known.ID
		}
	}
	return ref
}

// explainRejection names the policy and field behind a request that Google refused.
func (in *Input) explainRejection(fault *Fault, message string, block feature.Path) *problem {
	var policies []string
	for _, path := range slices.Sorted(maps.Keys(in.Desired.Sources)) {
		if !path.Within(block) {
			continue
		}
		source := in.Desired.Sources[path]
		if sameLastKey(path, fault.Field) {
			return newProblem(SpecRejected, "Google refused %s from policy %s. %s", path, source, message).
				withFix("Correct %s in policy %s.", path, source)
		}
		if !slices.Contains(policies, source) {
			policies = append(policies, source)
		}
	}
	if len(policies) == 0 {
		return newProblem(SpecRejected, "%s", message).
			withFix("Correct what Google's message names, then re-trigger the cluster.")
	}
	return newProblem(SpecRejected, "Google refused %s from policy %s. %s", block, list(policies), message).
		withFix("Correct %s in policy %s. If the policy does not set the field, it comes from the fleet default or the live spec: set it in the policy.", block, list(policies))
}

// sameLastKey reports whether a policy's field ends as one that Google names. Google writes sync_repo for syncRepo.
func sameLastKey(path feature.Path, googleField string) bool {
	plain := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) }
	lastKey := plain(googleField[strings.LastIndexByte(googleField, '.')+1:])
	return lastKey != "" && strings.HasSuffix(plain(string(path)), "."+lastKey)
}
