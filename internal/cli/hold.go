package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/app"
	"github.com/fleet-enroller/enroller/internal/hold"
)

func init() { commands = append(commands, holdCommand) }

// holdLength is a flag that reads a length of time as a hold's document does.
type holdLength time.Duration

func (l *holdLength) String() string {
	if *l == 0 {
		return "" // so that the help shows no default
	}
	return time.Duration(*l).String()
}

func (*holdLength) Type() string { return "duration" }

func (l *holdLength) Set(text string) error {
	length, err := hold.ParseLength(text)
	*l = holdLength(length)
	return err
}

func holdCommand() *cobra.Command {
	var length time.Duration
	var reason string
	var release bool
	cmd := &cobra.Command{
		Use:   "hold [CLUSTER --for DURATION --reason TEXT | CLUSTER --release]",
		Short: "Keep the function off a cluster for a while",
		Long:  "Keep the function from writing anything for a cluster, as during an incident. A hold ends\nby itself. With no cluster, list the holds, expired ones too.\n\n" + clusterHelp,
		Example: `  enroller hold acme-prod/europe-west4/web --for 4h --reason "debugging the mesh"
  enroller hold web --release`,
		Args: withUsage(func(cmd *cobra.Command, args []string) error {
			switch setting := cmd.Flags().Changed("for") || reason != ""; {
			case len(args) > 1, len(args) == 0 && (setting || release):
				return errors.New("name one cluster")
			case release && setting:
				return errors.New("--release takes neither --for nor --reason")
			case len(args) == 1 && !release && (length <= 0 || strings.TrimSpace(reason) == ""):
				return errors.New("say how long and why, as in --for 4h --reason \"debugging the mesh\"")
			}
			return nil
		}),
	}
	output := outputFlag(cmd)
	cmd.Flags().Var((*holdLength)(&length), "for", "how long the hold lasts, such as 90m, 4h or 7d")
	cmd.Flags().StringVar(&reason, "reason", "", "why, for the record")
	cmd.Flags().BoolVar(&release, "release", false, "end the hold now")
	cmd.RunE = connected(func(cmd *cobra.Command, s *app.Services, args []string) error {
		ctx := cmd.Context()
		if len(args) == 0 {
			holds, err := s.Store.Holds(ctx)
			if err != nil {
				return err
			}
			return output.print(cmd.OutOrStdout(), holdView(holds))
		}
		// A hold on a mistyped name would protect nothing, so the cluster must have a record or exist.
		target, err := resolve(ctx, s, args[0])
		if err != nil {
			return err
		}
		if stored, err := s.Store.Load(ctx, target.RecordID()); err != nil {
			return err
		} else if stored.Version.IsZero() && !release {
			catalog, err := s.Loader.Catalog(ctx)
			if err == nil {
				_, err = assessOne(ctx, s, catalog, target)
			}
			if err != nil {
				return err
			}
		}
		if err := s.Store.SetHold(ctx, target.RecordID(), length, reason); err != nil {
			return err
		}
		data, _ := json.Marshal(retrigger{Cluster: target.String()}) // plain data
		if _, err := s.Topic.Publish(ctx, data); err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), printable("That is done, but the record will show it only later: "+err.Error()))
		}
		if release {
			fmt.Fprintln(cmd.ErrOrStderr(), "Released.")
			return nil
		}
		saved, err := s.Store.Hold(ctx, target.RecordID())
		if err != nil {
			return err
		}
		return output.print(cmd.OutOrStdout(), holdView(map[string]enroll.Hold{target.RecordID(): saved}))
	})
	return cmd
}

func holdView(holds map[string]enroll.Hold) view {
	type row struct {
		Record string    `json:"record"`
		Until  time.Time `json:"until"`
		Reason string    `json:"reason"`
	}
	rows := []row{}
	v := view{header: []string{"RECORD", "UNTIL", "REASON"}}
	for _, id := range slices.Sorted(maps.Keys(holds)) {
		rows, v.rows = append(rows, row{id, holds[id].Until, holds[id].Reason}), append(v.rows, []string{id, stamp(holds[id].Until), holds[id].Reason})
	}
	v.data = rows
	return v
}
