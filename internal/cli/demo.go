package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

//go:embed demo.yaml
var demoScenario []byte

func demoCommand() *cobra.Command {
	var source bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch the function handle three new clusters, with no Google Cloud needed",
		Example: `  enroller demo
  enroller demo --scenario > mine.yaml && enroller simulate mine.yaml`,
		Args: withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if source {
				_, err := cmd.OutOrStdout().Write(demoScenario)
				return err
			}
			s, err := scenario.Parse("demo.yaml", demoScenario)
			if err != nil {
				return err
			}
			result, err := scenario.Run(s, scenario.Options{})
			if result == nil {
				return err
			}
			return errors.Join(tell(cmd.OutOrStdout(), s, result), err)
		},
	}
	cmd.Flags().BoolVar(&source, "scenario", false, "print the demo's scenario, to edit and simulate")
	return cmd
}

// tell narrates a scenario's clusters from what really happened to them.
func tell(w io.Writer, s *scenario.Scenario, result *scenario.Result) error {
	records, err := fromDocuments[map[string]enroll.Record](result.Records)
	if err != nil {
		return err
	}
	history, err := fromDocuments[map[string][]enroll.Entry](result.History)
	if err != nil {
		return err
	}

	fmt.Fprint(w, "The real function, against a local stand-in for Google Cloud.\n\n")
	for _, step := range s.Given {
		if f := step.Feature; f != nil && f.FleetDefaultMemberConfig != nil {
			printWrapped(w, "", fmt.Sprintf("Fleet %s has the default %s.", f.Project, inline(f.FleetDefaultMemberConfig)))
		}
		if p := step.Policy; p != nil {
			features, _ := p.Doc["features"].(map[string]any)
			printWrapped(w, "", fmt.Sprintf("Policy %s puts clusters with %s in the fleet, with %s.",
				p.ID, inline(p.Doc["match"]), strings.Join(slices.Sorted(maps.Keys(features)), " and ")))
		}
	}
	for i, step := range s.Steps {
		if c := step.Cluster; c != nil {
			fmt.Fprintf(w, "\n%d. %s/%s/%s is created with %s", i+1, c.Project, c.Location, c.Name, inline(c.Fields["resourceLabels"]))
			if c.Fields["fleet"] != nil {
				fmt.Fprint(w, ", already in the fleet")
			}
			fmt.Fprintln(w, ".")
			id := c.Project + "_" + c.Location + "_" + c.Name
			tellCluster(w, records[id], history[id])
		}
	}
	fmt.Fprintln(w, "\nTry your own: enroller demo --scenario > mine.yaml; enroller simulate mine.yaml")
	return nil
}

func tellCluster(w io.Writer, r enroll.Record, history []enroll.Entry) {
	line := func(label, text string) { printWrapped(w, fmt.Sprintf("   %-8s ", label), text) }
	var writes []string
	for _, entry := range history {
		for _, step := range entry.Writes {
			if !slices.Contains(writes, step.Summary) {
				writes = append(writes, step.Summary)
			}
		}
	}
	if len(writes) == 0 {
		writes = []string{"nothing"}
	}
	for _, summary := range writes {
		line("wrote", summary)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Features)) {
		switch r.Features[name].Outcome {
		case enroll.CoveredByDefault:
			line("default", fmt.Sprintf("already covers %s: no write", name))
		case enroll.SyncedToDefault:
			line("default", fmt.Sprintf("now covers %s: the cluster has no spec of its own", name))
		}
	}
	if r.State == enroll.Enrolled && r.Membership != nil {
		line("record", fmt.Sprintf("%s: membership=%s %s", r.State, r.Membership.Outcome, featureSummary(r)))
		return
	}
	line("record", fmt.Sprintf("%s, %s: %s", r.State, r.Reason, r.Message))
	if r.Fix != "" {
		line("fix", r.Fix)
	}
}

// inline writes a value as YAML on one line.
func inline(value any) string {
	var node yaml.Node
	if err := node.Encode(value); err == nil {
		node.Style = yaml.FlowStyle
		if text, err := yaml.Marshal(&node); err == nil {
			return strings.TrimSpace(string(text))
		}
	}
	return fmt.Sprint(value)
}
