package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/fleet-enroller/enroller/enroll"
)

func init() { commands = append(commands, versionCommand) }

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Example: "  enroller version", Args: withUsage(cobra.NoArgs)}
	output := outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		v := struct {
			Version       string `json:"version"`
			Go            string `json:"go"`
			SchemaVersion int    `json:"schemaVersion"`
		}{"(devel)", runtime.Version(), enroll.SchemaVersion}
		if info, ok := debug.ReadBuildInfo(); ok {
			v.Version = cmp.Or(info.Main.Version, v.Version)
		}
		return output.print(cmd.OutOrStdout(), view{
			data: v, header: []string{"version", "go", "schemaVersion"}, rows: [][]string{{v.Version, v.Go, fmt.Sprint(v.SchemaVersion)}},
			text: func(w io.Writer) {
				fmt.Fprintf(w, "enroller %s (%s, record format %d)\n", v.Version, v.Go, v.SchemaVersion)
			},
		})
	}
	return cmd
}
