package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"cloud.google.com/go/firestore"
)

// RolloutState says how far a change has got.
type RolloutState string

// The states of a rollout.
const (
	Progressing RolloutState = "Progressing"
	Paused      RolloutState = "Paused"
	Halted      RolloutState = "Halted"
	Complete    RolloutState = "Complete"
)

// Rollout is the progress of a policy's live revision, and of the fleet defaults that it follows.
type Rollout struct {
	State    RolloutState `json:"state,omitempty"`
	Message  string       `json:"message,omitempty"`
	Failures []Failure    `json:"failures,omitempty"`
	// Wave counts the waves opened. Of the Total clusters that change, the first Reached are in them.
	Wave    int `json:"wave"`
	Reached int `json:"reached"`
	Total   int `json:"total"`

	// Sequence numbers the policy's rollouts. Since is the first that started after the last that completed.
	Sequence  int64     `json:"sequence,omitempty"`
	Since     int64     `json:"since,omitempty"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	// Completed is the last revision that completed, and Earlier the one before it.
	Completed Milestone `json:"completed,omitzero"`
	Earlier   Milestone `json:"earlier,omitzero"`
	// Unfinished lists the revisions in between that some clusters may have.
	Unfinished []int64 `json:"unfinished,omitempty"`
	// Remedy says that clusters with an unfinished revision go first, all at once. Rollback adds that the text is known to be good.
	Remedy   bool `json:"remedy,omitempty"`
	Rollback bool `json:"rollback,omitempty"`
	// Suspects are the clusters on which an unfinished revision failed. No other may stand in for them.
	Suspects []string `json:"suspects,omitempty"`
	// Defaults holds the digests of the fleet defaults in this rollout, and Followed of those that completed, by fleet and feature.
	Defaults map[string]string `json:"defaults,omitempty"`
	Followed map[string]string `json:"followed,omitempty"`

	// Surveyed says that a scan has found the clusters that change, and has stored them as the queue.
	Surveyed bool `json:"surveyed,omitempty"`
	// Admitted holds a short hash of each cluster that the waves have reached.
	Admitted     string    `json:"admitted,omitempty"`
	WaveOpenedAt time.Time `json:"waveOpenedAt,omitzero"`
	SoakingSince time.Time `json:"soakingSince,omitzero"`
	Rechecked    bool      `json:"rechecked,omitempty"`
	// StandIns counts the clusters added to this wave because those in it could show nothing.
	StandIns int       `json:"standIns,omitempty"`
	HaltedAt time.Time `json:"haltedAt,omitzero"`
	// Settings is the policy's rollout block as JSON. It is no part of a revision.
	Settings      string    `json:"settings,omitempty"`
	NextAttemptAt time.Time `json:"nextAttemptAt,omitzero"`
}

// Milestone is a revision that reached all its clusters.
type Milestone struct {
	Revision int64     `json:"revision,omitempty"`
	Digest   string    `json:"digest,omitempty"`
	Enforced bool      `json:"enforced,omitempty"`
	At       time.Time `json:"at,omitzero"`
}

// Failure is a cluster on which a rollout went wrong.
type Failure struct {
	Cluster string `json:"cluster"`
	Message string `json:"message"`
}

// Underway reports whether some clusters may not have the live revision yet.
func (r *Rollout) Underway() bool { return r.State != "" && r.State != Complete }

// Entrant is a cluster that a rollout changes, as it was beforehand.
type Entrant struct {
	Cluster string `json:"c"`
	// ID is the start of the cluster's id, to tell it from a later one of the same name.
	ID string `json:"i,omitempty"`
	// Carrier says that it has an unfinished revision.
	Carrier bool `json:"r,omitempty"`
	Canary  bool `json:"y,omitempty"`
	// Settling says that its health was still pending, and Warned that it had a warning.
	Settling bool `json:"s,omitempty"`
	Warned   bool `json:"w,omitempty"`
	// Excused says that it was unhealthy, blocked or on hold, so it can neither fail nor prove anything.
	Excused bool `json:"x,omitempty"`
}

// Queue is a list of entrants, compressed so that tens of thousands fit in one document.
type Queue string

// NewQueue packs entrants.
func NewQueue(entrants []Entrant) Queue {
	if len(entrants) == 0 {
		return ""
	}
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_ = json.NewEncoder(zip).Encode(entrants) // plain data into memory cannot fail
	_ = zip.Close()
	return Queue(base64.StdEncoding.EncodeToString(packed.Bytes()))
}

// Entrants unpacks the queue.
func (q Queue) Entrants() (entrants []Entrant, err error) {
	if q == "" {
		return nil, nil
	}
	zip, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(string(q))))
	if err == nil {
		err = json.NewDecoder(zip).Decode(&entrants)
	}
	if err != nil {
		return nil, fmt.Errorf("a rollout's queue is damaged (edit the policy to start again): %w", err)
	}
	return entrants, nil
}

type queueDoc struct {
	Queue Queue `json:"queue"`
}

func (s *Store) queueRef(id string) *firestore.DocumentRef {
	return s.db.Collection(statusCollection).Doc(id).Collection(rolloutsCollection).Doc("queue")
}

// RolloutQueue reads the clusters of a policy's latest rollout that has a queue, in order.
func (s *Store) RolloutQueue(ctx context.Context, id string) ([]Entrant, error) {
	ref := s.queueRef(id)
	doc, err := readDoc[queueDoc](ctx, ref.Parent, ref.ID)
	if err != nil {
		return nil, err
	}
	return doc.Value.Queue.Entrants()
}
