package store

import (
	"context"
	"time"
)

// TaskKind says why clusters are being surveyed.
type TaskKind string

// The kinds of task.
const (
	Sweep        TaskKind = "sweep"     // hourly: send for whatever needs work
	Retrigger    TaskKind = "retrigger" // a person asked: send for every cluster of Project, of Policy, or all
	PolicyChange TaskKind = "policy"    // send for what Policy matches or used to match
	FleetChange  TaskKind = "fleet"     // if the defaults of Project's fleet changed, send for members that need work
)

// SweepID is the id of the hourly sweep's task.
const SweepID = "sweep"

// Task is a survey of many projects, made a slice at a time.
type Task struct {
	Kind    TaskKind `json:"kind"`
	Project string   `json:"project,omitempty"`
	Policy  string   `json:"policy,omitempty"`
	DryRun  bool     `json:"dryRun,omitempty"`
	// MessageID is the person's message behind a Retrigger.
	MessageID string `json:"messageId,omitempty"`
	// Defaults digests the fleet's features as of the last FleetChange survey, made at DefaultsAt.
	Defaults   string    `json:"defaults,omitempty"`
	DefaultsAt time.Time `json:"defaultsAt,omitzero"`
	// NotBefore is the end of the latest Retry-After.
	NotBefore time.Time `json:"notBefore,omitzero"`

	// StartedAt is zero until the projects have been listed. Remaining holds those not yet surveyed.
	StartedAt time.Time `json:"startedAt,omitzero"`
	Remaining []string  `json:"remaining,omitempty"`
	// Round counts the passes over projects that could not be read for the moment, which Again holds.
	Round int      `json:"round,omitempty"`
	Again []string `json:"again,omitempty"`
	Tally Tally    `json:"tally"`
	Stage Stage    `json:"stage,omitzero"`
	// Last is the tally of the last survey that finished.
	Last *Tally `json:"last,omitempty"`

	NextAttemptAt time.Time `json:"nextAttemptAt,omitzero"`
	ExpireAt      time.Time `json:"expireAt,omitzero"`
}

// Stage is what a PolicyChange survey has found for the policy's rollout.
type Stage struct {
	// Rollout is the sequence of the rollout that needs a queue, or zero.
	Rollout  int64             `json:"rollout,omitempty"`
	Queue    Queue             `json:"queue,omitempty"`
	Defaults map[string]string `json:"defaults,omitempty"`
	// Unsure says that something could not be read for the moment.
	Unsure bool `json:"unsure,omitempty"`
}

// Tally is what a survey found.
type Tally struct {
	Projects int `json:"projects"`
	Clusters int `json:"clusters"`
	Messages int `json:"messages"`
	// Unreadable lists what could not be read, up to a limit. UnreadableCount counts all of it.
	Unreadable      []Unreadable           `json:"unreadable,omitempty"`
	UnreadableCount int                    `json:"unreadableCount"`
	Policies        map[string]PolicyTally `json:"policies,omitempty"`
	FinishedAt      time.Time              `json:"finishedAt,omitzero"`
}

// Unreadable is a project, folder or organization that could not be read.
type Unreadable struct {
	Name  string `json:"name"`
	Error string `json:"error"`
}

// PolicyTally counts one policy's clusters.
type PolicyTally struct {
	Matched     int `json:"matched"`
	WouldChange int `json:"wouldChange"`
	WouldBlock  int `json:"wouldBlock"`
}

// Task reads one task.
func (s *Store) Task(ctx context.Context, id string) (Doc[Task], error) {
	return load[Task](ctx, s.records.Collection(tasks), id)
}

// SaveTask replaces a task that is still at old's version.
func (s *Store) SaveTask(ctx context.Context, old Doc[Task], task Task) (saved Doc[Task], err error) {
	b := newBatch(s.records)
	saved = replace(b, s.records.Collection(tasks).Doc(old.ID), old, task)
	saved.Version, err = b.commit(ctx)
	return saved, err
}

// DueTasks returns the ids of the tasks that should be running.
func (s *Store) DueTasks(ctx context.Context, now time.Time) ([]string, error) {
	const most = 200
	return ids(ctx, due(s.records.Collection(tasks), now, most))
}
