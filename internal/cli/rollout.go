package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/app"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

func init() { commands = append(commands, rolloutCommand) }

func rolloutCommand() *cobra.Command {
	return group("rollout", "Follow, pause and resume policies' rollouts", rolloutStatusCommand(), pauseCommand(true), pauseCommand(false))
}

type namedRollout struct {
	Policy            string          `json:"policy"`
	State             rollout.Phase   `json:"state"`
	Revision          int64           `json:"revision"`
	CompletedRevision int64           `json:"completedRevision"`
	Wave              int             `json:"wave"`
	Reached           int             `json:"reached"`
	Total             int             `json:"total"`
	Message           string          `json:"message"`
	Failures          []store.Failure `json:"failures"`
}

// readRollouts returns the rollouts of the named policies, or of all.
func readRollouts(ctx context.Context, s *app.Services, ids []string) ([]namedRollout, error) {
	docs, err := s.Store.PolicyStatuses(ctx)
	all := []namedRollout{}
	for _, doc := range docs {
		r := doc.Value.Rollout
		if over := doc.Value.LiveDigest == "" && !r.Underway(); r.State != "" && (slices.Contains(ids, doc.ID) || len(ids) == 0 && !over) {
			all = append(all, namedRollout{
				doc.ID, r.State, doc.Value.LiveRevision, r.Completed.Revision, r.Wave, r.Reached, r.Total, r.Message, append([]store.Failure{}, r.Failures...),
			})
		}
	}
	if err == nil && len(all) < len(ids) {
		err = fmt.Errorf("policy %q has no live revision: enroller policy list shows the policies", ids[0])
	}
	return all, err
}

func rolloutStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "status [POLICY]", Short: "Show how far each policy's live revision has got",
		Example: "  enroller rollout status\n  enroller rollout status prod --output json", Args: withUsage(cobra.MaximumNArgs(1)),
	}
	output := outputFlag(cmd)
	cmd.RunE = connected(func(cmd *cobra.Command, s *app.Services, args []string) error {
		all, err := readRollouts(cmd.Context(), s, args)
		if err != nil {
			return err
		}
		v := view{data: all, header: []string{"POLICY", "STATE", "REVISION", "WAVE", "REACHED", "TOTAL", "MESSAGE"}}
		for _, r := range all {
			v.rows = append(v.rows, []string{r.Policy, string(r.State), fmt.Sprint(r.Revision), fmt.Sprint(r.Wave), fmt.Sprint(r.Reached), fmt.Sprint(r.Total), r.Message})
		}
		v.text = func(w io.Writer) {
			printTable(w, v.header, v.rows)
			for _, r := range all {
				for _, failure := range r.Failures {
					printWrapped(w, "\n", fmt.Sprintf("%s failed on %s: %s", r.Policy, displayName(failure.Cluster), failure.Message))
				}
				if r.State == rollout.Halted {
					printFix(w, "To go back: ", "enroller policy rollback "+shellQuote(r.Policy))
				}
			}
		}
		return output.print(cmd.OutOrStdout(), v)
	})
	return cmd
}

func pauseCommand(pause bool) *cobra.Command {
	cmd := &cobra.Command{
		Use: "pause POLICY", Short: "Stop a policy's revisions from reaching more existing clusters",
		Long:    "Set rollout.paused in the policy. It takes effect at once, and holds until it is lifted.",
		Example: "  enroller rollout pause prod", Args: withUsage(cobra.ExactArgs(1)),
	}
	if !pause {
		cmd.Use, cmd.Short, cmd.Example = "resume POLICY", "Let a paused or halted rollout go on", "  enroller rollout resume prod"
		cmd.Long = "Lift rollout.paused. A halted rollout is judged again, and goes on only if no more than\nmaxFailures clusters are still failing."
	}
	cmd.RunE = connected(func(cmd *cobra.Command, s *app.Services, args []string) error {
		ctx, id := cmd.Context(), args[0]
		status, err := s.Store.PolicyStatus(ctx, id)
		if err != nil {
			return err
		}
		// A halt is judged again when the policy is saved, and a save that changes nothing does not count.
		halted := status.Value.Rollout.State == rollout.Halted
		if !pause && halted {
			if err := setPaused(ctx, s, id, true); err != nil {
				return err
			}
		}
		if err := setPaused(ctx, s, id, pause); err != nil {
			return err
		}
		note := map[bool]string{true: "Paused.", false: "Resumed."}[pause]
		if !pause && halted {
			note = "It will be judged again, and stays halted while too many clusters fail."
		}
		fmt.Fprintln(cmd.ErrOrStderr(), note, "See enroller rollout status.")
		return nil
	})
	return cmd
}

// setPaused changes that one field, and leaves the rest of the policy as it was typed if it can.
func setPaused(ctx context.Context, s *app.Services, id string, paused bool) error {
	doc, err := s.Store.Policy(ctx, id)
	if err != nil {
		return err
	}
	if !doc.Exists() {
		return fmt.Errorf("there is no policy %q: enroller policy list shows those there are", id)
	}
	before, report := policy.Parse(id, doc.Fields, policy.Sources{})
	if before.Rollout.Paused == paused {
		return nil
	}
	if !paused && !report.Valid() {
		return fmt.Errorf("policy %s is invalid, so it stays paused: correct it first (see enroller policy list)", id)
	}
	block, _ := before.DocumentWithRollout()["rollout"].(map[string]any)
	if block = maps.Clone(block); block == nil {
		block = map[string]any{}
	}
	fields := maps.Clone(doc.Fields)
	maps.DeleteFunc(fields, func(key string, _ any) bool { return strings.EqualFold(strings.TrimSpace(key), "rollout") })
	if block["paused"] = true; !paused {
		delete(block, "paused")
	}
	if len(block) > 0 {
		fields["rollout"] = block
	}
	// Where the rollout block lies inside pasted text, only the clean document can take the change.
	if after, now := policy.Parse(id, fields, policy.Sources{}); report.Valid() && (!now.Valid() || after.Rollout.Paused != paused) {
		if fields = before.Document(); len(block) > 0 {
			fields["rollout"] = block
		}
	}
	if err := s.Store.ReplacePolicy(ctx, doc, fields, ""); errors.Is(err, enroll.ErrChanged) {
		return fmt.Errorf("someone edited policy %s just now: try again", id)
	} else if err != nil {
		return err
	}
	return nil
}
