package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

func simulateCommand() *cobra.Command {
	var output string
	var logs bool
	cmd := &cobra.Command{
		Use:   "simulate FILE",
		Short: "Run a scenario against the sandbox, on a simulated clock",
		Long: `Run the real function against a local stand-in for Google Cloud, through the
steps of a scenario (YAML or JSON; - reads standard input). Nothing leaves this
process, and simulated hours take moments.

Exits 0 if the scenario ran and every expect held, and 1 otherwise.`,
		Example: `  enroller simulate prod.yaml
  enroller simulate prod.yaml --output json | jq .records`,
		Args: withUsage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			show, ok := map[string]func(io.Writer, *scenario.Result) error{"table": printResult, "json": func(w io.Writer, r *scenario.Result) error { return printJSON(w, r) }}[output]
			if !ok {
				return fmt.Errorf("--output is %q; write table or json", output)
			}
			s, err := loadScenario(cmd, args[0])
			if err != nil {
				return err
			}
			var opts scenario.Options
			if logs {
				opts.Log, opts.KeepLogs = cmd.ErrOrStderr(), output == "json"
			}
			result, err := scenario.Run(s, opts)
			if result == nil {
				return err
			}
			return errors.Join(show(cmd.OutOrStdout(), result), err)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "table", "table or json")
	cmd.Flags().BoolVar(&logs, "logs", false, "stream the function's log to standard error, and add it to the JSON")
	return cmd
}

func loadScenario(cmd *cobra.Command, path string) (*scenario.Scenario, error) {
	if path != "-" {
		return scenario.Load(path)
	}
	data, err := io.ReadAll(cmd.InOrStdin())
	if err != nil {
		return nil, fmt.Errorf("read the scenario: %w", err)
	}
	return scenario.Parse("<stdin>", data)
}

func printResult(w io.Writer, result *scenario.Result) error {
	records, err := fromDocuments[map[string]enroll.Record](result.Records)
	if err != nil {
		return err
	}
	printRecords(w, records)
	if err := printPolicyFindings(w, result); err != nil {
		return err
	}
	printWrites(w, result)
	for _, id := range slices.Sorted(maps.Keys(result.Rejected)) {
		fmt.Fprintf(w, "\nRejected message: %s\n", printable(fmt.Sprint(result.Rejected[id]["reason"])))
	}
	for _, letter := range result.DeadLetters {
		fmt.Fprintf(w, "\nDead letter %s: HTTP %d on attempt %d\n", letter.ID, letter.Status, letter.Attempts)
	}
	return nil
}

func printRecords(w io.Writer, records map[string]enroll.Record) {
	if len(records) == 0 {
		fmt.Fprintln(w, "No records.")
		return
	}
	ids := slices.Sorted(maps.Keys(records))
	var rows [][]string
	for _, id := range ids {
		r := records[id]
		rows = append(rows, []string{id, string(r.State), string(r.Reason), membershipSummary(r), featureSummary(r)})
	}
	printTable(w, []string{"RECORD", "STATE", "REASON", "MEMBERSHIP", "FEATURES"}, rows)

	for _, id := range ids {
		r := records[id]
		if (r.State == enroll.Enrolled || r.Message == "") && r.Fix == "" && len(r.Plan) == 0 {
			continue
		}
		fmt.Fprintf(w, "\n%s: %s\n", printable(id), printable(r.Message))
		if r.Fix != "" {
			fmt.Fprintf(w, "  fix:  %s\n", printable(r.Fix))
		}
		for _, step := range r.Plan {
			fmt.Fprintf(w, "  plan: %s\n", printable(step.Summary))
		}
	}
}

// printPolicyFindings shows why a policy that was just tried did nothing.
func printPolicyFindings(w io.Writer, result *scenario.Result) error {
	type finding struct{ Field, Message string }
	statuses, err := fromDocuments[map[string]struct{ Errors, Warnings []finding }](result.PolicyStatus)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, id := range slices.Sorted(maps.Keys(statuses)) {
		for _, f := range statuses[id].Errors {
			rows = append(rows, []string{id, "error", f.Field, f.Message})
		}
		for _, f := range statuses[id].Warnings {
			rows = append(rows, []string{id, "warning", f.Field, f.Message})
		}
	}
	if len(rows) > 0 {
		fmt.Fprintln(w)
		printTable(w, []string{"POLICY", "LEVEL", "FIELD", "MESSAGE"}, rows)
	}
	return nil
}

func printWrites(w io.Writer, result *scenario.Result) {
	var rows [][]string
	for _, call := range result.Calls {
		// The other APIs are only read, though sometimes with a POST.
		writable := strings.HasPrefix(call.URL, "https://gkehub.") || strings.HasPrefix(call.URL, "https://container.")
		if writable && call.Method != http.MethodGet {
			resource, _, _ := strings.Cut(strings.TrimPrefix(call.URL, "https://"), "?")
			rows = append(rows, []string{strconv.Itoa(call.Step), strconv.Itoa(call.Status), call.Method + " " + resource})
		}
	}
	fmt.Fprintln(w)
	if len(rows) == 0 {
		fmt.Fprintln(w, "No writes to GKE or Hub.")
		return
	}
	printTable(w, []string{"STEP", "STATUS", "WRITE"}, rows)
}
