package enroll

import (
	"context"
	"errors"
	"path"
	"slices"
)

// Hub's audit entry for the end of a write need not say who made it. So a record remembers the operations
// of our latest writes to the member's specs. An entry for any other operation leads to a run.

// mostSpecOperations covers two writes of every feature.
const mostSpecOperations = 8

// StartedOperation reports whether an operation is that of one of our latest writes to the member's specs.
//
// Deprecated: plumbing for this module's handling of events. It keeps working.
func (r Record) StartedOperation(name string) bool {
	return slices.Contains(ledgerOf(r).SpecOperations, operationID(name))
}

// operationID leaves out the project, which Google gives now by id and now by number.
func operationID(name string) string { return path.Base(name) }

// noteOperation remembers the operation of a step that writes a member's spec.
func (l *ledger) noteOperation(step Step, op Operation) {
	if actions[step.Action].key == onePerMemberSpec && op.Name != "" {
		l.SpecOperations = latest(append(slices.Clone(l.SpecOperations), operationID(op.Name)), mostSpecOperations)
	}
}

// saveOperations stores new operations at once, since their audit entries may arrive before the run ends.
// Failing to costs only one more run, so it is an error only if the lease is lost.
func (r *run) saveOperations(ctx context.Context, record Record) error {
	if slices.Equal(r.ledger.SpecOperations, ledgerOf(r.file.stored.Record).SpecOperations) {
		return nil
	}
	err := r.file.saveWithLease(ctx, r.ledger.into(record), r.Random.UUID)
	if errors.Is(err, errLeaseLost) {
		return err
	}
	if err != nil {
		r.log.WarnContext(ctx, "the operations are stored when the run ends", "error", err)
	}
	return nil
}
