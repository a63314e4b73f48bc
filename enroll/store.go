package enroll

import (
	"context"
	"errors"
	"time"
)

// Store keeps records.
type Store interface {
	Load(ctx context.Context, id string) (Stored, error)
	Hold(ctx context.Context, id string) (Hold, error)
	// Save replaces the record, and appends entry if it is not nil, as one write. It returns
	// ErrChanged if the record is no longer at old's version.
	Save(ctx context.Context, id string, old Stored, record Record, entry *Entry) (Stored, error)
}

// Stored is a record with the version under which it was read.
type Stored struct {
	Record Record
	// Version is zero when there is no record yet.
	Version time.Time
	// Unknown is the store's own: it carries fields that this release does not know through an update.
	//
	// Deprecated: plumbing for this module's store. It keeps working.
	Unknown any
}

// ErrChanged says that someone else wrote a document since it was read.
var ErrChanged = errors.New("changed since it was read")
