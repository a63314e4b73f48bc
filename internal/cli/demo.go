package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/store"
)

//go:embed demo.yaml
var demoScenario []byte

func demoCommand() *cobra.Command {
	var source bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch the function handle three new clusters and a bad edit, with no Google Cloud needed",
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
			return tell(cmd.OutOrStdout(), s)
		},
	}
	cmd.Flags().BoolVar(&source, "scenario", false, "print the demo's scenario, to edit and simulate")
	return cmd
}

// tell runs a scenario, and narrates each step from what really happened in it.
func tell(w io.Writer, s *scenario.Scenario) error {
	world, err := scenario.New(s, scenario.Options{})
	if err != nil {
		return err
	}
	defer world.Close()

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
		began := world.Sandbox.Clock.Now()
		if err := world.Apply(step); err != nil {
			return err
		}
		fmt.Fprintf(w, "\n%d. ", i+1)
		if err := tellStep(w, step, began, world.Result()); err != nil {
			return err
		}
	}
	fmt.Fprintln(w, "\nTry your own: enroller demo --scenario > mine.yaml; enroller simulate mine.yaml")
	_, err = world.Play(&scenario.Scenario{Expect: s.Expect})
	return err
}

func tellStep(w io.Writer, step scenario.Step, began time.Time, result *scenario.Result) error {
	records, recordsErr := fromDocuments[map[string]enroll.Record](result.Records)
	history, historyErr := fromDocuments[map[string][]enroll.Entry](result.History)
	statuses, statusErr := fromDocuments[map[string]store.PolicyStatus](result.PolicyStatus)
	if err := errors.Join(recordsErr, historyErr, statusErr); err != nil {
		return err
	}
	if c := step.Cluster; c != nil {
		fmt.Fprintf(w, "%s/%s/%s is created with %s", c.Project, c.Location, c.Name, inline(c.Fields["resourceLabels"]))
		if c.Fields["fleet"] != nil {
			fmt.Fprint(w, ", already in the fleet")
		}
		fmt.Fprintln(w, ".")
		id := c.Project + "_" + c.Location + "_" + c.Name
		tellCluster(w, records[id], history[id])
		return nil
	}
	fmt.Fprintf(w, "Someone edits policy %s, with a typo.\n", step.Policy.ID)
	for _, id := range slices.Sorted(maps.Keys(history)) {
		for _, entry := range history[id] {
			for _, write := range entry.Writes {
				if entry.At.After(began) {
					c := orOne(write.Changes)[0]
					tellLine(w, "wrote", fmt.Sprintf("%s: %s -> %s", shortName(records[id].Cluster), c.Before, c.After))
				}
			}
		}
	}
	r := statuses[step.Policy.ID].Rollout
	tellLine(w, "rollout", fmt.Sprintf("%s at %d of %d clusters. %s", r.State, r.Reached, r.Total, orOne(r.Failures)[0].Message))
	return nil
}

func tellLine(w io.Writer, label, text string) { printWrapped(w, fmt.Sprintf("   %-8s ", label), text) }

func tellCluster(w io.Writer, r enroll.Record, history []enroll.Entry) {
	line := func(label, text string) { tellLine(w, label, text) }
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
		line("record", fmt.Sprintf("%s, %s: %s", r.State, r.Membership.Outcome, featureSummary(r)))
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
