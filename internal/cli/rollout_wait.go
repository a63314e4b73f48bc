package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/app"
	"github.com/fleet-enroller/enroller/internal/outlook"
	"github.com/fleet-enroller/enroller/internal/revision"
	"github.com/fleet-enroller/enroller/internal/store"
)

func rolloutWaitCommand() *cobra.Command {
	var mostUnreached uint16
	cmd := &cobra.Command{
		Use: "wait POLICY", Short: "Wait until a policy's latest edit has been rolled out",
		Long: `Wait until the policy's latest edit is live and its rollout is complete. It only reads, and can
follow a push, an approval or a resume at once. It waits through soaks and closed windows.

It stops as soon as a person is needed: the edit is invalid, or is replaced by a later one; the
rollout is halted or paused, needs an approval, or waits for something that will not come; or it
has closed without reaching some clusters.

` + waitExitHelp,
		Example: "  enroller policy push policies && enroller rollout wait prod\n  enroller rollout wait prod --max-unreached 3 --timeout 6h --output json",
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	w := newWaiter(cmd, 2*time.Hour)
	cmd.Flags().Uint16Var(&mostUnreached, "max-unreached", 0, "succeed even if up to this `number` of clusters are blocked or held, or projects cannot be read")
	cmd.RunE = connected(func(cmd *cobra.Command, s *app.Services, args []string) error {
		awaited := awaitedRollout{Services: s}
		awaited.reading.ID = args[0]
		awaited.reading.MostUnreached = int(mostUnreached)
		if err := store.CheckID(args[0]); err != nil {
			return err
		}
		verdict, err := w.follow(cmd, s, awaited.look)
		if err != nil {
			return err
		}
		result := waitResult{Policy: args[0], Revision: awaited.reading.Awaited, Verdict: verdict}
		if status := awaited.reading.Status; result.Revision == status.LiveRevision {
			result.Sequence = status.Rollout.Sequence
			result.Stage = cmp.Or(status.Rollout.ToApprove, status.Rollout.Stage)
		}
		return w.finish(cmd, result, "The rollout of "+args[0], "complete")
	})
	return cmd
}

// awaitedRollout is a rollout that is waited for, as it was last read.
type awaitedRollout struct {
	*app.Services
	reading outlook.Rollout
}

func (a *awaitedRollout) look(ctx context.Context) (outlook.Verdict, error) {
	id := a.reading.ID
	doc, docErr := a.Store.Policy(ctx, id)
	status, statusErr := a.Store.PolicyStatus(ctx, id)
	if err := errors.Join(docErr, statusErr); err != nil {
		return outlook.Verdict{}, err
	}
	if !doc.Exists() && status.Value.LiveRevision == 0 {
		return outlook.Verdict{}, noSuchPolicy(id, "")
	}
	a.reading.Status = status.Value
	a.reading.EditPending = revision.HasPendingEdit(status, doc)
	a.reading = a.reading.WithAwaited()
	if err := a.readWaiting(ctx); err != nil {
		return outlook.Verdict{}, err
	}
	return outlook.OfRollout(a.reading), nil
}

// readWaiting brings the reading's waiting clusters up to date, with the rollouts that they may wait for.
func (a *awaitedRollout) readWaiting(ctx context.Context) error {
	a.reading.Waiting = nil
	if !a.reading.NeedsRecords() {
		return nil
	}
	waiting, err := a.Store.Records(ctx, store.Filter{Policy: a.reading.ID, State: enroll.Waiting})
	if err != nil || len(waiting) == 0 {
		return err
	}
	policies, err := readPolicies(ctx, a.Services)
	a.reading.Waiting = waiting
	a.reading.Movements = movements(policies)
	return err
}
