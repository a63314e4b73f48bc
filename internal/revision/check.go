// Package revision decides which text of each policy is live: it checks edits, lets them settle,
// and keeps the catalog that clusters are matched against.
// It may import enroll, policy, internal/store and internal/rollout.
package revision

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// quiet is how long a policy must go unedited before it is live. The console saves field by field.
const quiet = time.Minute

const (
	mostIssues   = 100
	longestIssue = 1000
	mostTries    = 5
)

// Checker keeps each policy's status in step with its document.
type Checker struct {
	Store   *store.Store
	Sources policy.Sources
	// SourcesText is ENROLLER_SOURCES as given. When it changes, every policy is checked again.
	SourcesText string
	Clock       enroll.Clock
	Log         *slog.Logger
	Rollouts    *rollout.Controller
	// Announce sends for the clusters that a policy matches or used to match.
	Announce func(ctx context.Context, id string) error
}

// Check validates a policy as it now is, and makes it live if it has been left alone long enough.
// It reads everything afresh, so it can be called at any time, any number of times.
// It then moves the policy's rollout on, if that is due.
func (c *Checker) Check(ctx context.Context, id string) error {
	if err := c.checkAgain(ctx, id); err != nil {
		return err
	}
	if completed, err := c.Rollouts.Advance(ctx, id); err != nil || !completed {
		return err
	}
	return c.checkAgain(ctx, id)
}

func (c *Checker) checkAgain(ctx context.Context, id string) (err error) {
	for range mostTries {
		if err = c.check(ctx, id, false); !errors.Is(err, enroll.ErrChanged) {
			break
		}
	}
	return err
}

// Outdated returns the policies that differ from their status, as after a lost event.
func (c *Checker) Outdated(ctx context.Context) ([]string, error) {
	edits, err := c.Store.PolicyEdits(ctx)
	if err != nil {
		return nil, err
	}
	statuses, err := c.Store.PolicyStatuses(ctx)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, doc := range statuses {
		status := doc.Value
		editedAt, exists := edits[doc.ID]
		delete(edits, doc.ID)
		if exists == status.Deleted || exists && (!editedAt.Equal(status.EditedAt) || status.CheckedWith != c.settings()) {
			ids = append(ids, doc.ID)
		} else if !status.Valid {
			c.logInvalid(ctx, doc.ID, status)
		}
		if status.Rollout.State == store.Halted {
			rollout.LogHalted(ctx, c.Log, doc.ID, status.Rollout)
		}
	}
	return append(ids, slices.Sorted(maps.Keys(edits))...), nil
}

// Settle makes every policy live at once, as if it had always been there. Scenarios start from that.
func (c *Checker) Settle(ctx context.Context) error {
	ids, err := c.Outdated(ctx)
	for _, id := range ids {
		err = errors.Join(err, c.check(ctx, id, true))
	}
	return err
}

func (c *Checker) settings() string { return feature.Digest(c.SourcesText) }

func (c *Checker) check(ctx context.Context, id string, settle bool) error {
	// The status is read first: if the policy changes after that, a later check follows and wins.
	old, err := c.Store.PolicyStatus(ctx, id)
	if err != nil {
		return err
	}
	doc, err := c.Store.Policy(ctx, id)
	if err != nil || doc.EditedAt.IsZero() && !old.Exists() {
		return err
	}
	change, err := c.judge(ctx, old, doc, settle)
	if err != nil {
		return err
	}
	status, now := &change.Status, c.Clock.Now()
	if settle {
		status.Announced = rollout.Announcement(*status)
	}
	unannounced := rollout.Announcement(*status) != status.Announced
	rollout.Schedule(status, now)
	if feature.Digest(tidy(*status)) != feature.Digest(tidy(old.Value)) || !old.Exists() {
		status.UpdatedAt = now
		if old, err = c.Store.SavePolicyStatus(ctx, old, change); err != nil {
			return err
		}
		if change.Revision != nil {
			c.Log.InfoContext(ctx, "policy revision is live", "event", "policyLive", "policy", id, "revision", status.LiveRevision)
		} else if !status.Valid {
			c.logInvalid(ctx, id, *status)
		}
	}
	if !unannounced {
		return nil
	}
	if err := c.Announce(ctx, id); err != nil {
		return err
	}
	status.Announced = rollout.Announcement(*status)
	rollout.Schedule(status, now)
	_, err = c.Store.SavePolicyStatus(ctx, old, store.StatusChange{Status: *status})
	return err
}

func (c *Checker) logInvalid(ctx context.Context, id string, status store.PolicyStatus) {
	c.Log.WarnContext(ctx, "policy is invalid", "event", "policyInvalid", "policy", id, "errors", len(status.Errors))
}

// tidy makes a status compare equal to itself after a trip through the store.
func tidy(status store.PolicyStatus) store.PolicyStatus {
	status.Errors, status.Warnings = append([]policy.Issue{}, status.Errors...), append([]policy.Issue{}, status.Warnings...)
	for _, at := range []*time.Time{&status.EditedAt, &status.GoesLiveAt, &status.NextAttemptAt} {
		*at = at.UTC().Truncate(time.Microsecond)
	}
	return status
}

// judge works out the status that a document should have.
func (c *Checker) judge(ctx context.Context, old store.Doc[store.PolicyStatus], doc store.PolicyDoc, settle bool) (store.StatusChange, error) {
	status, now := old.Value, c.Clock.Now()
	status.CheckedWith, status.GoesLiveAt = c.settings(), time.Time{}
	var parsed *policy.Policy
	var report policy.Report
	text := ""
	if deleted := doc.EditedAt.IsZero(); deleted {
		if !status.Deleted {
			status.Deleted, status.EditedAt = true, now
		}
	} else {
		status.Deleted, status.EditedAt = false, doc.EditedAt
		parsed, report = policy.Parse(doc.ID, doc.Fields, c.Sources)
		if err := c.checkCount(ctx, old, &report); err != nil {
			return store.StatusChange{}, err
		}
		encoded, err := json.Marshal(parsed.Document())
		if err != nil {
			return store.StatusChange{}, err
		}
		text = string(encoded)
	}
	status.Valid, status.Errors, status.Warnings = report.Valid(), bounded(report.Errors), bounded(report.Warnings)

	rollout.Configure(&status.Rollout, parsed, status.Valid)

	change := store.StatusChange{}
	switch digest := digestOf(text); {
	case !status.Valid:
		// With no enforced revision to stand in, its clusters must not fall through to a broader policy.
		// A further typo, in mode or match, does not let them go.
		if status.Mode != policy.Enforce && parsed.Mode == policy.Enforce && parsed.Matchable() {
			status.Guard = text
		} else if parsed.Mode != policy.Enforce && statesMode(doc, report) {
			status.Guard = ""
		}
	case digest == status.LiveDigest && status.Guard == "":
	case !settle && now.Before(status.EditedAt.Add(quiet)):
		status.GoesLiveAt = status.EditedAt.Add(quiet)
	case digest == status.LiveDigest:
		status.Guard = ""
	default:
		number, err := c.nextNumber(ctx, doc.ID, status.LiveRevision)
		if err != nil {
			return change, err
		}
		change.Revision = &store.Revision{Number: number, Document: text, Digest: digest, LiveAt: now}
		status.LiveRevision, status.LiveDigest, status.LiveAt, status.Guard, status.Mode = number, digest, now, "", policy.Off
		if parsed != nil {
			status.Mode = parsed.Mode
		}
		if rollout.Begin(&status, old.Value.LiveRevision, now); settle {
			rollout.Finish(&status, now)
		}
	}
	change.Status, change.Selects = status, rollout.Selects(status) != rollout.Selects(old.Value)
	return change, nil
}

// statesMode reports whether an invalid policy's mode is one that its author wrote, not the default.
func statesMode(doc store.PolicyDoc, report policy.Report) bool {
	for key, value := range doc.Fields {
		if strings.EqualFold(strings.TrimSpace(key), "mode") && value != nil {
			return !slices.ContainsFunc(report.Errors, func(issue policy.Issue) bool { return issue.Field == "mode" })
		}
	}
	return false
}

// digestOf is empty for a policy that does not exist.
func digestOf(text string) string {
	if text == "" {
		return ""
	}
	return feature.Digest(text)
}

// nextNumber goes by the revisions themselves, which outlive a status that someone deletes.
func (c *Checker) nextNumber(ctx context.Context, id string, live int64) (int64, error) {
	kept, err := c.Store.Revisions(ctx, id, 1)
	if len(kept) > 0 {
		live = max(live, kept[0].Value.Number)
	}
	return live + 1, err
}

// checkCount refuses a policy beyond the limit, unless it is live already.
func (c *Checker) checkCount(ctx context.Context, old store.Doc[store.PolicyStatus], report *policy.Report) error {
	if old.Value.LiveDigest != "" || !report.Valid() {
		return nil
	}
	live, err := c.Store.CountLivePolicies(ctx)
	if live >= policy.MaxPolicies {
		report.Errors = append(report.Errors, policy.Issue{
			Field:   "(policy)",
			Message: fmt.Sprintf("%d policies are live, which is the limit: delete or merge some, then save this one again", live),
		})
	}
	return err
}

func bounded(issues []policy.Issue) []policy.Issue {
	var out []policy.Issue
	for i, issue := range issues {
		if i == mostIssues {
			return append(out, policy.Issue{Field: "(policy)", Message: fmt.Sprintf("and %d more: enroller policy validate lists them all", len(issues)-i)})
		}
		out = append(out, policy.Issue{Field: fmt.Sprintf("%.*s", longestIssue, issue.Field), Message: fmt.Sprintf("%.*s", longestIssue, issue.Message)})
	}
	return out
}
