package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/gcp"
	"github.com/fleet-enroller/enroller/internal/smoke"
)

func init() { commands = append(commands, smokeCommand) }

func smokeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "smoke --fleet-project PROJECT --cluster PROJECT/LOCATION/NAME",
		Short: "Test, on a disposable cluster, what Fleet Enroller assumes about Google",
		Long: `Register a disposable cluster that is in no fleet, try the behaviour that Fleet
Enroller relies on, and delete the membership again. It needs no deployment, and
changes no fleet default and no other member.

Without --yes it only says what it would do. It exits with 1 if a point differs,
a call fails, or something could not be cleaned up.`,
		Args: withUsage(cobra.NoArgs),
	}
	output := outputFlag(cmd)
	fleet := cmd.Flags().String("fleet-project", "", "the project whose fleet the cluster joins for the test (required)")
	cluster := cmd.Flags().String("cluster", "", "a disposable cluster, as PROJECT/LOCATION/NAME (required)")
	yes := cmd.Flags().Bool("yes", false, "make the changes")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		test, err := newSmokeTest(cmd, *fleet, *cluster)
		if err != nil {
			return err
		}
		plan, err := test.Prepare(cmd.Context())
		if err != nil {
			return err
		}
		stderr := cmd.ErrOrStderr()
		fmt.Fprintln(stderr, "The smoke test will:")
		for _, line := range plan {
			printWrapped(stderr, "  - ", line)
		}
		if !*yes {
			return errors.New("nothing was changed: add --yes to go ahead")
		}
		fmt.Fprintln(stderr, "This can take 20 minutes or more. After Ctrl-C, wait for the cleanup: a second Ctrl-C skips it.")
		return printSmokeReport(cmd, *output, test.Run(cmd.Context()))
	}
	return cmd
}

func newSmokeTest(cmd *cobra.Command, fleet, cluster string) (*smoke.Test, error) {
	if fleet == "" || cluster == "" {
		return nil, usageError(cmd, errors.New("both --fleet-project and --cluster are required, and neither has a default"))
	}
	if !enroll.IsProject(fleet) {
		return nil, fmt.Errorf("--fleet-project is %q, which is not a project's id", fleet)
	}
	name, err := enroll.ParseCluster(cluster)
	if err != nil {
		return nil, fmt.Errorf("--cluster: %w", err)
	}
	clock := clockOf(cmd)
	cloud, err := gcp.New(cmd.Context(), gcp.Config{
		Endpoint: setting(cmd, "ENROLLER_API_ENDPOINT"),
		// There is no deployment, so the fleet's project stands in for its project.
		QuotaProject: cmp.Or(setting(cmd, "GOOGLE_CLOUD_QUOTA_PROJECT"), fleet),
		Timeout:      time.Minute, WithTimeout: context.WithTimeout, Clock: clock,
	})
	return &smoke.Test{Cloud: cloud, Clock: clock, Fleet: fleet, Cluster: name}, err
}

// pointTitle names a result's point, with its feature if it has one.
func pointTitle(r smoke.Result) string {
	if r.Feature == "" {
		return r.Point
	}
	return string(r.Feature) + ": " + r.Point
}

func printSmokeReport(cmd *cobra.Command, output format, report smoke.Report) error {
	failed := len(report.Errors)+len(report.Leftovers) > 0
	v := view{data: report, header: []string{"VERDICT", "POINT", "DETAIL", "FEATURE"}}
	for _, r := range report.Results {
		failed = failed || r.Verdict == smoke.Differs
		v.rows = append(v.rows, []string{string(r.Verdict), r.Point, r.Detail, string(r.Feature)})
	}
	v.text = func(w io.Writer) {
		for i, r := range report.Results {
			fmt.Fprintf(w, "%-12s %s\n", r.Verdict, pointTitle(r))
			// Points that were left out for one reason share it.
			sharesReason := r.Verdict == smoke.NotChecked && i+1 < len(report.Results) && report.Results[i+1].Detail == r.Detail
			if !sharesReason {
				printWrapped(w, fmt.Sprintf("%15s", ""), r.Detail)
			}
		}
	}
	err := output.print(cmd.OutOrStdout(), v)
	for _, line := range append(report.Errors, report.Leftovers...) {
		fmt.Fprintln(cmd.ErrOrStderr(), printable(line))
	}
	switch {
	case cmd.Context().Err() != nil:
		return exitStatus(exitInterrupted)
	case err == nil && failed:
		return exitStatus(exitFailed)
	}
	return err
}
