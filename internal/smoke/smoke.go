// Package smoke tries, on one disposable cluster, the behaviour of GKE Hub that the product relies on
// and Google does not document. It may import enroll and internal/feature.
package smoke

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/fleet-enroller/enroller/enroll"
)

// Verdict is how one point came out.
type Verdict string

// The verdicts. Observed is for a point where the product copes with any answer.
const (
	Holds      Verdict = "holds"
	Differs    Verdict = "differs"
	Observed   Verdict = "observed"
	NotChecked Verdict = "not checked"
)

// Result is one point's verdict, with what was seen or why nothing was.
type Result struct {
	Point   string  `json:"point"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail"`
}

// The points.
const (
	partialResponse = "a fields mask narrows a response"
	replay          = "a repeated requestId replays the registration"
	fillsFleet      = "Hub registration fills cluster.fleet"
	secondMember    = "a second registration fails with code 6"
	inherits        = "whether a late member inherits a default"
	v2Inherited     = "the v2 list shows an inherited entry"
	readLag         = "how long reads lag a write"
	serverFills     = "the server fills in the Config Sync version"
	dropsFalse      = "whether a false field is read back"
	explicitOff     = "how configSync.enabled: false reads back"
	explicitOrigin  = "an explicit write does not have origin FLEET"
	stateAdvances   = "state.updateTime advances after a write"
	copiesDefault   = "origin FLEET copies the default"
	mergesByKey     = "a v1 write leaves other members alone"
	v2Written       = "the v2 list shows an entry written through v1"
)

var points = []string{
	partialResponse, replay, fillsFleet, secondMember, inherits, v2Inherited, readLag, serverFills,
	dropsFalse, explicitOff, explicitOrigin, stateAdvances, copiesDefault, mergesByKey, v2Written,
}

// beyondReach are the points that cannot be tried safely.
var beyondReach = []Result{
	{"a membership outlives its cluster", NotChecked, "It needs the cluster to be deleted."},
	{"which cluster statuses allow registration", NotChecked, "It needs a cluster in each status."},
	{"editing a default leaves members as they are", NotChecked, "It needs a fleet default to be changed."},
	{"whether writes for different members contend", NotChecked, "It needs writes to another member."},
	{"the error for a full fleet", NotChecked, "It needs the fleet's quota to be used up."},
	{"an unreachable region shows in a list", NotChecked, "It needs an outage."},
	{"the module's permissions are enough", NotChecked, "This test runs with your credentials, not the function's."},
}

// Test is one run. Set the exported fields, call Prepare, and then Run.
type Test struct {
	Client *http.Client
	// Endpoint replaces every API's base URL.
	Endpoint string
	Clock    enroll.Clock
	Fleet    string
	Cluster  enroll.ClusterName

	// member and twin are the names of the two memberships that it tries to create.
	member, twin string
	issuer       string
	// defaults has each active feature's fleet default, or nil, by the feature's name.
	defaults map[string]any

	attempts   []attempt
	operations []string
	results    map[string]Result
}

// attempt is a membership that may have been created. With unanswered set, it may yet appear.
type attempt struct {
	name       string
	unanswered bool
}

// Report is the outcome of a run.
type Report struct {
	Results []Result `json:"results"`
	// Errors are what cut a part of the run short.
	Errors []string `json:"errors,omitempty"`
	// Leftovers says what could not be cleaned up, each with the command that removes it.
	Leftovers []string `json:"leftovers,omitempty"`
}

// Prepare only reads. It refuses a cluster that is unfit, and otherwise says what Run will write.
func (t *Test) Prepare(ctx context.Context) (plan []string, err error) {
	cluster, err := t.readCluster(ctx)
	if err != nil {
		return nil, fmt.Errorf("read cluster %s: %w", t.Cluster, err)
	}
	if textAt(cluster, "fleet", "project")+textAt(cluster, "fleet", "membership") != "" {
		return nil, fmt.Errorf("%s is already in a fleet: name a disposable cluster that is in none", t.Cluster)
	}
	if status := textAt(cluster, "status"); status != "RUNNING" {
		return nil, fmt.Errorf("%s is %s: wait until it is RUNNING", t.Cluster, status)
	}
	// That cluster.fleet shows every registration is one of the things being tested.
	members, err := t.list(ctx, "v1/projects/"+t.Fleet+"/locations/-/memberships", "resources")
	if err != nil {
		return nil, fmt.Errorf("list the memberships of %s: %w", t.Fleet, err)
	}
	for _, m := range members {
		if strings.Replace(textAt(m, "endpoint", "gkeCluster", "resourceLink"), "/zones/", "/locations/", 1) == t.Cluster.Link() {
			return nil, fmt.Errorf("%s is already in a fleet, as %s: name a disposable cluster that is in none", t.Cluster, textAt(m, "name"))
		}
	}
	if err := t.readDefaults(ctx); err != nil {
		return nil, fmt.Errorf("list the features of %s: %w", t.Fleet, err)
	}
	if textAt(cluster, "workloadIdentityConfig", "workloadPool") != "" {
		t.issuer = "https://container.googleapis.com/" + t.clusterPath()
	}
	region := t.Cluster.Location
	if strings.Count(region, "-") == 2 {
		region = region[:strings.LastIndex(region, "-")]
	}
	t.member = fmt.Sprintf("projects/%s/locations/%s/memberships/enroller-smoke-%s", t.Fleet, region, uuid.NewString()[:8])
	t.twin = t.member + "-twin"

	plan = []string{
		fmt.Sprintf("Register %s as %s. The fleet's defaults may install software on it. If the project has no fleet, Google creates one, which stays.", t.Cluster, t.member),
		"Try to register it again as " + t.twin + ".",
	}
	if t.hasConfigManagement() {
		plan = append(plan, "Write this member's configmanagement entry, with Config Sync off.")
	}
	if def := t.withDefault(); def != nil {
		plan = append(plan, fmt.Sprintf("Clear this member's %s entry, and then set it to the fleet default.", def.Name))
	}
	return append(plan, "Delete the memberships that it created, also after an error or Ctrl-C."), nil
}

// Run tries each point, and cleans up even if ctx ends.
func (t *Test) Run(ctx context.Context) Report {
	t.results = map[string]Result{}
	var report Report
	stages := []func(context.Context) error{t.register, t.tryFieldMask, t.tryClusterFleet, t.tryTwin, t.tryInheritance, t.tryExplicitWrite, t.trySync}
	for i, stage := range stages {
		err := stage(ctx)
		if ctx.Err() != nil {
			err = errors.New("interrupted")
		}
		if err != nil {
			report.Errors = append(report.Errors, err.Error())
			if i == 0 || ctx.Err() != nil {
				break
			}
		}
	}
	report.Leftovers = t.cleanUp(context.WithoutCancel(ctx))
	for _, point := range points {
		result, reached := t.results[point]
		if !reached {
			result = Result{point, NotChecked, "An error or an interruption came first."}
		}
		report.Results = append(report.Results, result)
	}
	report.Results = append(report.Results, beyondReach...)
	return report
}

func (t *Test) note(point string, verdict Verdict, format string, args ...any) {
	t.results[point] = Result{point, verdict, fmt.Sprintf(format, args...)}
}

func (t *Test) judge(point string, holds bool, format string, args ...any) {
	verdict := Differs
	if holds {
		verdict = Holds
	}
	t.note(point, verdict, format, args...)
}

func (t *Test) skip(why string, points ...string) {
	for _, point := range points {
		t.note(point, NotChecked, "%s", why)
	}
}

func (t *Test) cleanUp(ctx context.Context) (leftovers []string) {
	// A registration that is still running would create its membership after the cleanup.
	var unsettled error
	for _, operation := range t.operations {
		err := t.finish(ctx, operation)
		if _, ended := errors.AsType[*operationError](err); err != nil && !ended {
			unsettled = err
		}
	}
	for _, a := range t.attempts {
		if a.unanswered {
			_, _, _ = t.until(ctx, patience, func() (bool, error) { // the delete below settles it either way
				m, _ := t.get(ctx, "v1/"+a.name)
				return textAt(m, "state", "code") == "READY", nil
			})
		}
		err := t.write(ctx, http.MethodDelete, "v1/"+a.name, nil)
		if httpStatus(err) == http.StatusNotFound {
			err = unsettled
		} else if err == nil {
			if _, read := t.get(ctx, "v1/"+a.name); httpStatus(read) != http.StatusNotFound {
				err = errors.New("it was not seen to be gone after its deletion")
			}
		}
		if err != nil {
			leftovers = append(leftovers, fmt.Sprintf("%s may remain (%v). Run: gcloud container fleet memberships delete %[1]s", a.name, err))
		}
	}
	return leftovers
}
