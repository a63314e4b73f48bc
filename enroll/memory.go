package enroll

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// memory is what a record remembers between runs. Hub has no etag and often no origin, so this is
// the only way to tell our writes from other people's.
type memory struct {
	ClusterID string `json:"clusterId,omitempty"`
	// Claim is the membership that we set out to create. Hint is one that Hub said the cluster has.
	Claim string `json:"claim,omitempty"`
	Hint  string `json:"hint,omitempty"`
	// Leftovers are memberships that we made for an earlier cluster of this name.
	Leftovers []string `json:"leftovers,omitempty"`

	// These hold for the membership with this UniqueID.
	UniqueID string `json:"uniqueId,omitempty"`
	// JoinedAt is when a new membership became ready, until the last look for a late default.
	JoinedAt time.Time `json:"joinedAt,omitzero"`
	// Unnamed lists the features that it gets from the fleet default though no policy names them.
	Unnamed  []feature.Name                  `json:"unnamed,omitempty"`
	Features map[feature.Name]*featureMemory `json:"features,omitempty"`
	// Scopes gives the policy that asked for each binding.
	Scopes map[string]string `json:"scopes,omitempty"`

	Attempts map[string]*attempt `json:"attempts,omitempty"`
	// NotBefore is the end of a Retry-After that came with a refused read.
	NotBefore time.Time `json:"notBefore,omitzero"`
	// Journal holds writes that are not in the history yet.
	Journal []Step `json:"journal,omitempty"`
	// Retriggers holds the ids of the latest messages from people, each of which counts once.
	Retriggers []string `json:"retriggers,omitempty"`
}

type featureMemory struct {
	// Inherited is the live spec when we last saw it inherit, and Base the default it was copied from.
	Inherited feature.Fields `json:"inherited,omitempty"`
	Base      feature.Fields `json:"base,omitempty"`
	// Writes holds our latest writes, oldest first.
	Writes []write `json:"writes,omitempty"`
	// Pinned says that somebody chose the running version, so it must not be left to the server.
	Pinned bool `json:"pinned,omitempty"`
	// WrittenAt is when our latest write landed. UnwellSince is when the feature was first seen not healthy after that.
	WrittenAt   time.Time `json:"writtenAt,omitzero"`
	UnwellSince time.Time `json:"unwellSince,omitzero"`
	// Outcome holds for as long as the live and wanted specs have the digest Settled.
	Outcome Outcome `json:"outcome,omitempty"`
	Settled string  `json:"settled,omitempty"`
}

// write is one spec that we sent.
type write struct {
	Sync bool `json:"sync,omitempty"`
	// Want is the fields that the policies set, and Implied those that we added to make them work.
	Want    feature.Fields `json:"want,omitempty"`
	Implied []feature.Path `json:"implied,omitempty"`
	Secrets string         `json:"secrets,omitempty"`
	// Spec is the whole spec: as sent, and once Confirmed as read back.
	Spec feature.Fields `json:"spec,omitempty"`
	// Changed is the fields in which it differs from the spec before it.
	Changed   []feature.Path `json:"changed,omitempty"`
	Base      feature.Fields `json:"base,omitempty"`
	Confirmed bool           `json:"confirmed,omitempty"`
}

// attempt follows one step from before it is sent until it is read back.
type attempt struct {
	Digest    string     `json:"digest"`
	RequestID string     `json:"requestId,omitempty"`
	Operation *Operation `json:"operation,omitempty"`
	StartedAt time.Time  `json:"startedAt"`
	DoneAt    time.Time  `json:"doneAt,omitzero"`
	// EarliestAt is when an earlier try was sent that may have landed.
	EarliestAt time.Time `json:"earliestAt,omitzero"`
	// Same says that the write changes no setting that can be read back.
	Same bool `json:"same,omitempty"`
	// Unsure says that a request may have reached Google though no answer came.
	Unsure bool `json:"unsure,omitempty"`
	// Started says that the cluster was seen updating after such a request, so GKE did take it.
	Started bool `json:"started,omitempty"`
	// Problem is why the last try failed. Failures counts such tries, the first at FailingSince.
	Problem      *problem  `json:"problem,omitempty"`
	Failures     int       `json:"failures,omitempty"`
	FailingSince time.Time `json:"failingSince,omitzero"`
	// Lost counts tries that Google reported done and read-back never showed.
	Lost int `json:"lost,omitempty"`
	// Step is enough of the step to explain a failure in a later run.
	Step Step `json:"step"`
}

// landedAt is the earliest that the attempt's write can have landed. An operation that was seen to end
// only in a later run had been running for at least the first run's patience.
func (a *attempt) landedAt() time.Time {
	if a.DoneAt.IsZero() || !a.EarliestAt.IsZero() {
		return cmp.Or(a.EarliestAt, a.StartedAt)
	}
	return a.StartedAt.Add(min(a.DoneAt.Sub(a.StartedAt), patience/2))
}

const (
	mostWrites     = 6
	mostRetriggers = 20
	mostJournal    = 12
	largestMemory  = 400 << 10
)

// recall decodes a record's memory. Memory that cannot be read is forgotten, which errs on the safe
// side: our specs then count as someone else's.
func recall(text string) *memory {
	m := &memory{}
	if text != "" && json.Unmarshal([]byte(text), m) != nil {
		m = &memory{}
	}
	if m.Features == nil {
		m.Features = map[feature.Name]*featureMemory{}
	}
	if m.Scopes == nil {
		m.Scopes = map[string]string{}
	}
	if m.Attempts == nil {
		m.Attempts = map[string]*attempt{}
	}
	return m
}

func (m *memory) encode() string {
	text, _ := json.Marshal(m) // plain data, which cannot fail
	for keep := mostWrites - 1; len(text) > largestMemory && keep > 0; keep-- {
		for _, f := range m.Features {
			f.Writes = latest(f.Writes, keep)
		}
		text, _ = json.Marshal(m)
	}
	if string(text) == "{}" {
		return ""
	}
	return string(text)
}

// spend uses up a person's message, and reports whether it was still unused.
func (m *memory) spend(id string) bool {
	if id == "" || slices.Contains(m.Retriggers, id) {
		return false
	}
	m.Retriggers = latest(append(m.Retriggers, id), mostRetriggers)
	return true
}

func (m *memory) feature(name feature.Name) *featureMemory {
	if m.Features[name] == nil {
		m.Features[name] = &featureMemory{}
	}
	return m.Features[name]
}

// remember adds a write. Repeats of one that never landed take one place, and writes that never
// landed are forgotten first, so that failures cannot push out what is really there.
func (f *featureMemory) remember(w write) {
	f.Writes = slices.DeleteFunc(f.Writes, func(old write) bool {
		return !old.Confirmed && feature.Digest(old) == feature.Digest(w)
	})
	if len(f.Writes) >= mostWrites {
		drop := max(0, slices.IndexFunc(f.Writes[:len(f.Writes)-1], func(old write) bool { return !old.Confirmed }))
		f.Writes = slices.Delete(f.Writes, drop, drop+1)
	}
	f.Writes = append(f.Writes, w)
}

func latest[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }
